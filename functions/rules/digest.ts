import { hash } from 'node:crypto';

/** A short id that depends only on `parts`, and not on the order of their keys. */
export function digest(...parts: unknown[]): string {
  const canonical = JSON.stringify(parts, (_, value: unknown) =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
  return hash('sha256', canonical).slice(0, 24);
}
