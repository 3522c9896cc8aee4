// The API's sentences, for the page: in the reader's own time, and with what can be done here.
import type { Event, Remedy } from '../../client/index.ts';
import { timesInSentences } from '../../client/wording.ts';
import { titleOf } from './names.ts';
import { withRemedy } from './remedies.ts';
import { momentText } from './time.ts';

export function forThePage(sentences: string, now: number, remedy?: Remedy): string {
  return withRemedy(sentences, remedy).replace(timesInSentences, (time) =>
    Number.isNaN(Date.parse(time)) ? time : momentText(time, now),
  );
}

/** With the action as the buttons name it. */
export function eventText({ type, action, message }: Event): string {
  if (!action) return message;
  const title = titleOf(action);
  if (type === 'operation.accepted') return `${title} was requested.`;
  if (type === 'operation.succeeded') return `${title} succeeded.`;
  return message
    .replace(` asks for ${action} of `, ` asks for “${title}” on `)
    .replace(new RegExp(`(?<= (approved|rejected) )${action}`), `“${title}”`);
}
