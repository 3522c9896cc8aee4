/** Drift is real: whatever fails, none is found on a deployment that nobody else has touched. */
export function drift({ ledger, broken }) {
  return {
    onRecord({ name, drift: [line] }) {
      if (line && !ledger.meddlings.some((meddling) => meddling.name === name))
        broken('drift is real', `${name}: ${JSON.stringify(line)}`);
    },
  };
}
