const MOST_AT_ONCE = 12;

/** The rest are folded away, since thousands of names would push a dialog's question out of sight. */
export function Names({ of }: { of: { name: string }[] }) {
  const names = of.map(({ name }) => name);
  const rest = names.slice(MOST_AT_ONCE);
  return (
    <>
      {names.slice(0, MOST_AT_ONCE).join(', ')}
      {rest.length > 0 && (
        <details>
          <summary>And {rest.length} more</summary>
          {rest.join(', ')}
        </details>
      )}
    </>
  );
}
