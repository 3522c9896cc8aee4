/** Drift is real: whatever fails, none is found on a deployment that nobody else has touched. */
export function drift({ ledger, broken }) {
  return {
    onRecord({ name, observed }) {
      const [line] = observed.drift;
      const isTouched =
        ledger.meddlings.some((each) => each.name === name) || ledger.hasPlatformExpired(name);
      if (line && !isTouched) broken('drift is real', `${name}: ${JSON.stringify(line)}`);
    },
  };
}
