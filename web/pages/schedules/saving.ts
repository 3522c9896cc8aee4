// Saving a schedule without undoing a colleague's change, and without taking one's own for a colleague's.
import type { VersionedSchedule } from '../../../client/index.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import { type NamedSchedule, Schedule } from '../../../model/schedule.ts';
import { validate } from '../../../model/validate.ts';
import { api, codeOf, readAgain } from '../../data/api.ts';
import type { Typing, Values } from '../../ui/form.tsx';
import { flagIn, linesIn, textIn } from '../../ui/typed.ts';
import { rulesIn } from './rules.tsx';

export const CHANGED = 'Someone has changed this schedule since you opened it';

export function scheduleIn(values: Values): Schedule {
  return validate(Schedule, {
    timeZone: values.timeZone,
    rules: rulesIn(values),
    holidays: linesIn(values.holidays),
    enforce: values.enforce === 'true',
    startEarly: flagIn(values.startEarly),
  });
}

/** A save is noted among the values before it is sent, since it may be carried out and never answered. */
const sentKey = ({ name, team, ...schedule }: NamedSchedule) =>
  `sent ${JSON.stringify([name, Schedule.parse(schedule)])}`;

/** Whether what is stored is not what the form began with, nor anything that the form has sent. */
export const isSomeoneElses = ({ schedule, version }: VersionedSchedule, values: Values) =>
  version !== values.version && !values[sentKey(schedule)];

export async function save(name: string, { values, bind }: Typing): Promise<void> {
  const schedule = { ...scheduleIn(values), team: textIn(values.team) };
  const stored = await api.scheduleWithVersion(name).catch((error: unknown) => {
    if (codeOf(error) !== 'not-found') throw error;
  });
  if (stored && isSomeoneElses(stored, values)) {
    // Saving replaces, so a new schedule under a taken name would change the hours of others' machines.
    if (!values.version)
      throw invalidInput({ path: 'name', message: `There is a schedule called ${name} already.` });
    throw changedMeanwhile();
  }
  bind(sentKey({ ...schedule, name })).onChange('true');
  await api
    .putSchedule(name, schedule, { ifMatch: stored?.version ?? values.version })
    .catch((error: unknown) => {
      throw codeOf(error) === 'precondition-failed' ? changedMeanwhile() : error;
    });
}

function changedMeanwhile(): Refusal {
  readAgain();
  return new Refusal('wrong-state', `${CHANGED}, so yours was not saved.`);
}
