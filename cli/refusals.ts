// What the command line says when it is refused, or is shown nothing.
import { ApiError } from '../client/index.ts';
import { hasNoRole, noRole } from '../client/wording.ts';
import type { Session } from './session.ts';
import { errorText } from './show/problems.ts';
import { plain, type Terminal } from './terminal.ts';

export function sayError(terminal: Terminal, error: unknown, json: boolean): void {
  if (error instanceof ApiError && json) terminal.printJson(error.problem);
  for (const line of errorText(error).split('\n'))
    terminal.say(`${terminal.colors.red('error:')} ${plain(line)}`);
}

/** To someone with no role every list is empty and nothing is found, which would read as if nothing existed. */
export async function explainIfNoRole({ client, terminal }: Session): Promise<void> {
  const me = await client.me().catch(() => undefined);
  if (me && hasNoRole(me)) terminal.say(plain(`You are signed in as ${me.name}. ${noRole(me)}`));
}
