// Drift is the difference between what is wanted and what was observed: only fields that were asked for, by key.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { DriftLine, WantedMachine } from '../../../model/drift.ts';
import type { Machine, Observation } from '../../../model/observation.ts';
import { countOf } from '../../../model/wording.ts';
import { amountText, capitalised, fieldInWords } from '../../../model/wording.ts';
import { digest } from '../digest.ts';
import { withEvent } from '../operations/events.ts';
import { revised } from '../revise.ts';
import { powerIsOverruled } from '../status/status.ts';
import { byId } from './wanted.ts';

/** More new lines than this make one event between them. */
const MOST_EVENTS = 10;

/** A line, with what it is about. */
export interface Difference {
  line: DriftLine;
  wanted: WantedMachine;
  diskId?: string;
}

export function differencesOf(record: DeploymentRecord): Difference[] {
  const { whole, gone, observed } = record;
  const { latest } = observed;
  if (!latest || !whole || gone) return [];
  const present = byId(latest.machines);
  return record.desired.machines.flatMap((wanted): Difference[] => {
    const machine = present.get(wanted.platformId);
    if (!machine)
      return [
        { wanted, line: { machine: wanted.name, field: 'machine', wanted: 'present', actual: 'missing' } },
      ];
    const settings = powerIsOverruled(record) ? { ...wanted, power: undefined } : wanted;
    return [
      ...fieldLines(settings, machine).map((line) => ({ wanted, line })),
      ...wanted.disks.flatMap((disk) =>
        diskLines(wanted.name, disk, machine, latest).map((line) => ({
          wanted,
          line,
          diskId: disk.platformId,
        })),
      ),
    ];
  });
}

export function driftOf(record: DeploymentRecord): DriftLine[] {
  return differencesOf(record).map(({ line }) => line);
}

/** Picks the lines that are among these, with the same values. */
export function among(lines: DriftLine[]): (line: DriftLine) => boolean {
  const digests = new Set(lines.map((line) => digest(line)));
  return (line) => digests.has(digest(line));
}

function fieldLines(wanted: WantedMachine, machine: Machine): DriftLine[] {
  const linesFor = (...fields: ('power' | 'size' | 'cpus' | 'memoryMb')[]) =>
    fields.flatMap((field) => {
      const [value, actual] = [wanted[field], machine[field]];
      const isKnown =
        value !== undefined && actual !== undefined && value !== 'unknown' && actual !== 'unknown';
      return isKnown && value !== actual ? [{ machine: wanted.name, field, wanted: value, actual }] : [];
    });
  // A named size is one change, whatever numbers come with it.
  const [size] = [...linesFor('cpus', 'memoryMb'), ...linesFor('size')];
  return [
    ...linesFor('power'),
    ...(machine.size === undefined ? linesFor('cpus', 'memoryMb') : size ? [size] : []),
  ];
}

function diskLines(
  machine: string,
  { name, platformId, sizeGb }: WantedMachine['disks'][number],
  { disks: attached, disksInDoubt }: Machine,
  { looseDisks }: Observation,
): DriftLine[] {
  if (disksInDoubt) return [];
  const isIt = (disk: { platformId: string }) => disk.platformId === platformId;
  const actual = attached.find(isIt)?.sizeGb;
  if (actual === undefined) {
    const where = looseDisks.some(isIt) ? 'detached' : 'missing';
    return [{ machine, field: `disks.${name}`, wanted: 'attached', actual: where }];
  }
  return actual === sizeGb || actual === 0
    ? []
    : [{ machine, field: `disks.${name}.sizeGb`, wanted: sizeGb, actual }];
}

export function describeDrift({ machine, field, wanted, actual }: DriftLine): string {
  if (field === 'machine') return `${machine} is missing.`;
  const [is, isNot] = [actual, wanted].map((value) => amountText(field, value));
  return `${capitalised(fieldInWords(field))} of ${machine} is ${is}, not ${isNot}.`;
}

/** Reports each difference once, when it is first seen. */
export function noteDrift(record: DeploymentRecord, at: string): DeploymentRecord {
  const [known, drift] = [record.observed.drift, driftOf(record)];
  const noted = revised(record, { observed: { drift } });
  // A deployment that has gone altogether has had its own event.
  if (record.gone || !record.whole || !record.observed.latest?.exists) return noted;
  if (known.length > 0 && drift.length === 0)
    return withEvent(noted, {
      type: 'drift.cleared',
      at,
      message: `${record.name} already matches the desired state.`,
    });
  const isKnown = among(known);
  return report(
    noted,
    drift.filter((line) => !isKnown(line)),
    at,
  );
}

/** A loss is reported at once. By the end of the operation that saw it, an empty replacement may hide it. */
export function noteLosses(record: DeploymentRecord, lostIds: Set<string>, at: string): DeploymentRecord {
  const { latest, drift } = record.observed;
  if (lostIds.size === 0 || !latest?.exists) return record;
  const isKnown = among(drift);
  const lines = differencesOf(record)
    .filter(({ line, wanted, diskId }) => lostIds.has(diskId ?? wanted.platformId) && !isKnown(line))
    .map(({ line }) => line);
  return report(revised(record, { observed: { drift: [...drift, ...lines] } }), lines, at);
}

function report(record: DeploymentRecord, fresh: DriftLine[], at: string): DeploymentRecord {
  const groups = fresh.length > MOST_EVENTS ? [fresh] : fresh.map((line) => [line]);
  return groups.reduce((next, drift) => {
    const what =
      drift.length > 1 ? `${countOf(drift.length, 'thing')} differ.` : drift.map(describeDrift).join();
    const message = `${record.name} was changed outside Tenure: ${what}`;
    const remedy = { kind: 'review-drift', params: { deployment: record.name } } as const;
    return withEvent(next, { type: 'drift.found', at, message, remedy, drift: drift.slice(0, MOST_EVENTS) });
  }, record);
}
