/** A platform's time in UTC. One that cannot be read is left out, since nothing depends on it. */
export function timeIn(text: unknown): string | undefined {
  const time =
    typeof text === 'string' && /^\d{4}-\d\d-\d\dT.+(Z|[+-]\d\d:?\d\d)$/.test(text) && Date.parse(text);
  return time ? new Date(time).toISOString() : undefined;
}
