// Accepting drift, line by line.
import type { PlannedChange } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { DriftLine, DriftLineName, WantedMachine } from '../../../model/drift.ts';
import type { Machine } from '../../../model/observation.ts';
import type { Acceptance } from '../../../model/records/payload.ts';
import { invalidInput, type Refusal } from '../../../model/problem.ts';
import type { OperationRecord } from '../../../model/records/operation.ts';
import { capitalised, countOf, fieldInWords, listOf } from '../../../model/wording.ts';
import { aboutOperation, withEvent } from '../operations/events.ts';
import { planChanged } from '../files/plan.ts';
import { sameName } from '../goals/context.ts';
import { planLine } from '../plan/lines.ts';
import { adoptionLine, adoptStrangers } from './adopt.ts';
import { among, describeDrift, type Difference, differencesOf, driftOf } from './compare.ts';
import { editWanted, sizeFields, withDisksOf, withFieldsOf, withWanted } from './wanted.ts';

/** An event has to fit in a message. */
const MOST_LINES_IN_AN_EVENT = 50;

export function describeAcceptance({ lines, strangers }: Acceptance): PlannedChange[] {
  const gone = { note: 'This was deleted, and leaves the desired state.' };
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
  return planChanged(
    `${capitalised(fieldInWords(field))} of ${machine} is not as it was shown, and nothing was done.`,
    {
      kind: 'reread-drift',
      params: {},
    },
  );
}

/** Takes a difference as what is wanted from now on. */
export function wantDifference(
  record: DeploymentRecord,
  { line, wanted: { platformId: id }, diskId }: Difference,
): DeploymentRecord {
  const machine = record.observed.latest?.machines.find(({ platformId }) => platformId === id);
  if (!machine)
    return withWanted(
      record,
      record.desired.machines.filter(({ platformId }) => platformId !== id),
    );
  return editWanted(record, [machine], (wanted) =>
    diskId ? withDiskAccepted(wanted, machine, diskId) : withFieldAccepted(wanted, machine, line),
  );
}

/** A disk that was made again has its old name and a new id. */
function withDiskAccepted(wanted: WantedMachine, machine: Machine, diskId: string): WantedMachine {
  const names = new Map(wanted.disks.map(({ platformId, name }) => [platformId, name]));
  const isItsSuccessor = (name: string, id: string) =>
    !names.has(id) && sameName(name, names.get(diskId) ?? '');
  return withDisksOf(
    wanted,
    machine,
    ({ name, platformId }) => platformId === diskId || isItsSuccessor(name, platformId),
  );
}

/** A named size is one line, whatever numbers come with it. */
function withFieldAccepted(wanted: WantedMachine, machine: Machine, line: DriftLine): WantedMachine {
  const isMeant = (field: string) =>
    field === line.field || (machine.size !== undefined && field !== 'power' && line.field !== 'power');
  const fields = (['power', ...sizeFields] as const).filter((field) => wanted[field] !== undefined);
  return withFieldsOf(wanted, machine, fields.filter(isMeant));
}

/** Accepts these lines and no others. One that has been put right since is passed over, and one that has changed is refused. */
export function accept(
  record: DeploymentRecord,
  { lines, strangers }: Acceptance,
  operation: OperationRecord,
  at: string,
): DeploymentRecord {
  const current = driftOf(record);
  const [isAsked, isCurrent] = [among(lines), among(current)];
  const changed = lines.find(
    (line) => !isCurrent(line) && current.some((now) => isAbout(line, now) && !isAsked(now)),
  );
  if (changed) throw notAsShown(changed);

  const accepted = differencesOf(record).filter(({ line }) => isAsked(line));
  let next = adoptStrangers(accepted.reduce(wantDifference, record), strangers, operation, at);
  for (let start = 0; start < accepted.length; start += MOST_LINES_IN_AN_EVENT) {
    const drift = accepted.slice(start, start + MOST_LINES_IN_AN_EVENT).map(({ line }) => line);
    const what =
      drift.length > 3 ? `${countOf(drift.length, 'difference')}.` : drift.map(describeDrift).join(' ');
    next = withEvent(next, {
      type: 'drift.accepted',
      at,
      message: `${operation.actor} accepted the drift of ${record.name}: ${what}`,
      drift,
      ...aboutOperation(operation),
      reason: operation.reason,
    });
  }
  return next;
}
