// Custom properties can hold a password under any name, so none of their values is shown.
import type { Checked } from '../lifecycle/ports/adapter.ts';

/** A shorter value, such as a size, would be struck from the middle of other words. It is hidden where it stands alone. */
const SHORTEST_SECRET = 8;

/** `given` are by the field that they stand in. */
export function concealing(
  given: { path: string; properties?: Record<string, string> }[],
): Required<Pick<Checked, 'secrets' | 'masked'>> {
  const values = given.flatMap(({ path, properties = {} }) =>
    Object.entries(properties).flatMap(([name, value]) =>
      value ? [[`${path}.${name}`, value] as const] : [],
    ),
  );
  return {
    secrets: Object.fromEntries(values.filter(([, value]) => value.length >= SHORTEST_SECRET)),
    masked: Object.fromEntries(values.filter(([, value]) => value.length < SHORTEST_SECRET)),
  };
}
