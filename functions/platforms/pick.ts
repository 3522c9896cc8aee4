import { invalidInput } from '../../model/problem.ts';
import { listOf, suggest } from '../../model/wording.ts';

interface Wanted {
  name: string;
  /** Such as `catalog item in Sandbox`, to follow "There is no". */
  what: string;
  field: string;
}

/** The one thing with this name or id. A platform's own search matches loosely, so it is never trusted to pick. */
export function pickByName<Thing extends { id: string; name: string }>(
  things: Thing[],
  { name, what, field }: Wanted,
): Thing {
  const [match, ...others] = things.filter((thing) => thing.name === name || thing.id === name);
  if (!match) {
    const advice = suggest(
      name,
      things.map((thing) => thing.name),
    );
    throw invalidInput({ path: field, message: `There is no ${what} called "${name}". ${advice}` });
  }
  if (others.length === 0) return match;
  const ids = listOf([match, ...others].map(({ id }) => id));
  throw invalidInput({
    path: field,
    message: `More than one ${what} is called "${name}". Use one of the ids ${ids}.`,
  });
}
