// The API's sentences are written for a terminal: their times are in UTC, and their advice is a command.
import type { Event } from '../../client/index.ts';
import { titleOf } from './names.ts';
import { momentText } from './time.ts';

/** A command that is not listed stays as it is. */
const adviceOnThePage: [RegExp, string][] = [
  [/ (To keep it, run|See): tenure .*$/, ''],
  [/, unless an approver runs: tenure .*$/, ' unless it is approved.'],
  [/, who can run: tenure op approve .*$/, '.'],
  [
    /(First run|To let it go, run): tenure unprotect (\S+)$/,
    'Protection is turned off in the settings of $2.',
  ],
  [/First run: tenure lease extend .*$/, 'Extend its lease first.'],
  [/To carry on, run: tenure op retry \S+$/, 'Retry to carry on.'],
  [/, then run: tenure op resolve .*$/, ', and then resolve it.'],
  [/, adopt it with tenure drift accept .*$/, ', adopt it, or destroy the deployment yourself.'],
  [/To take things as they are, run: tenure drift accept .*$/, 'You can accept the drift instead.'],
  [/ask again with allowDataLoss\./, 'tick “Go ahead even if data would be lost”.'],
  [/(as it was shown, and nothing was done\.) Plan again\.$/, '$1 Close this, and refresh the deployment.'],
  [/ Plan again\.$/, ' Look at the plan as it is now, and confirm again.'],
  [/, run: tenure refresh \S+$/, ', refresh the deployment.'],
];

/** One that follows an option is part of a command, and stays. */
const utcTimes = /(?<!--[a-z-]+ )\d{4}-\d\d-\d\dT[\d:.]{8,12}Z/g;

export function forThePage(sentences: string, now: number): string {
  return adviceOnThePage
    .reduce((text, [command, advice]) => text.replace(command, advice), sentences)
    .replace(utcTimes, (time) => (Number.isNaN(Date.parse(time)) ? time : momentText(time, now)));
}

/** Such as `power-off succeeded.`, with the action as the buttons name it. */
export function eventText({ message, action }: Event): string {
  return action && message.startsWith(`${action} `)
    ? titleOf(action) + message.slice(action.length)
    : message;
}
