// Accepting drift, line by line.
import type { PlannedChange } from '../../../model/api.ts';
import type { DriftLine, DriftLineName } from '../../../model/drift.ts';
import { invalidInput, type Refusal } from '../../../model/problem.ts';
import type { DeploymentRecord, OperationRecord } from '../../../model/records.ts';
import { countOf, listOf } from '../../../model/wording.ts';
import { aboutOperation, addEvent } from '../operations/events.ts';
import { planChanged } from '../files/plan.ts';
import { type Acceptance, sameName } from '../goals/context.ts';
import { planLine } from '../plan/lines.ts';
import { adoptionLine, adoptStrangers } from './adopt.ts';
import { among, describeDrift, type Difference, differencesOf, driftOf } from './compare.ts';
import { copyFields, sizeFields, wantDisks } from './wanted.ts';

/** An event has to fit in a message. */
const MOST_LINES_IN_AN_EVENT = 50;

export function describeAcceptance({ lines, strangers }: Acceptance): PlannedChange[] {
  const gone = { note: 'It has gone, and is no longer wanted.' };
  return [
    ...lines.map(({ machine, field, wanted, actual }) =>
      planLine(machine, field, wanted, actual, actual === 'missing' ? gone : {}),
    ),
    ...strangers.map(adoptionLine),
  ];
}

export function isAbout({ machine, field }: DriftLineName, line: DriftLine): boolean {
  return sameName(machine, line.machine) && sameName(field, line.field);
}

/** The lines that a request names. */
export function linesNamed(names: DriftLineName[], lines: DriftLine[]): DriftLine[] {
  const picked = names.flatMap((name, index) => {
    const found = lines.filter(
      (line) =>
        isAbout(name, line) &&
        (name.wanted ?? line.wanted) === line.wanted &&
        (name.actual ?? line.actual) === line.actual,
    );
    if (found.length > 0) return found;
    if ((name.actual ?? name.wanted) !== undefined) throw notAsShown(name);
    const there = listOf(lines.map(({ machine, field }) => `${field} of ${machine}`));
    throw invalidInput({
      path: `lines[${index}]`,
      message: `There is no such line. ${lines.length > 0 ? `These differ: ${there}` : 'Nothing differs'}.`,
    });
  });
  return lines.filter(among(picked));
}

function notAsShown({ machine, field }: DriftLineName): Refusal {
  return planChanged(`${field} of ${machine} is not as it was shown, and nothing was done.`);
}

/** Takes a difference as what is wanted from now on. */
export function wantDifference(record: DeploymentRecord, { line, wanted, diskId }: Difference): void {
  const machine = record.observed?.machines.find(({ platformId }) => platformId === wanted.platformId);
  if (!machine) {
    record.wanted = record.wanted.filter((other) => other !== wanted);
  } else if (diskId) {
    // One that was made again has its old name and a new id.
    const names = new Map(wanted.disks.map(({ platformId, name }) => [platformId, name]));
    const isItsSuccessor = (name: string, id: string) =>
      !names.has(id) && sameName(name, names.get(diskId) ?? '');
    wantDisks(
      wanted,
      machine,
      ({ name, platformId }) => platformId === diskId || isItsSuccessor(name, platformId),
    );
  } else {
    // A named size is one line, whatever numbers come with it.
    const isMeant = (field: string) =>
      field === line.field || (machine.size !== undefined && field !== 'power' && line.field !== 'power');
    const fields = (['power', ...sizeFields] as const).filter((field) => wanted[field] !== undefined);
    copyFields(wanted, machine, fields.filter(isMeant));
  }
}

/** Accepts these lines and no others. One that has been put right since is passed over. Answers with why it cannot. */
export function accept(
  record: DeploymentRecord,
  { lines, strangers }: Acceptance,
  operation: OperationRecord,
  at: string,
): Refusal | undefined {
  const current = driftOf(record);
  const [isAsked, isCurrent] = [among(lines), among(current)];
  const changed = lines.find(
    (line) => !isCurrent(line) && current.some((now) => isAbout(line, now) && !isAsked(now)),
  );
  if (changed) return notAsShown(changed);

  for (const difference of differencesOf(record))
    if (isAsked(difference.line)) wantDifference(record, difference);
  adoptStrangers(record, strangers, operation, at);

  const accepted = current.filter(isAsked);
  for (let start = 0; start < accepted.length; start += MOST_LINES_IN_AN_EVENT) {
    const drift = accepted.slice(start, start + MOST_LINES_IN_AN_EVENT);
    const what =
      drift.length > 3 ? `${countOf(drift.length, 'difference')}.` : drift.map(describeDrift).join(' ');
    addEvent(record, {
      type: 'drift.accepted',
      at,
      message: `${operation.actor} accepted the drift of ${record.name}: ${what}`,
      drift,
      ...aboutOperation(operation),
      reason: operation.reason,
    });
  }
  return undefined;
}
