// Drift is the difference between what is wanted and what was observed: only fields that were asked for, by key.
import type { DriftLine, WantedMachine } from '../../../model/drift.ts';
import type { Machine, Observation } from '../../../model/observation.ts';
import type { DeploymentRecord } from '../../../model/records.ts';
import { countOf } from '../../../model/wording.ts';
import { digest } from '../digest.ts';
import { addEvent } from '../events.ts';
import { powerIsOverruled } from '../standing.ts';
import { byId } from './wanted.ts';

/** More new lines than this make one event between them. */
const MOST_EVENTS = 10;

export function driftOf(record: DeploymentRecord): DriftLine[] {
  const { observed, whole, gone } = record;
  if (!observed || !whole || gone) return [];
  const present = byId(observed.machines);
  return record.wanted.flatMap((wanted) => {
    const machine = present.get(wanted.platformId);
    if (!machine) return [{ machine: wanted.name, field: 'machine', wanted: 'present', actual: 'missing' }];
    const settings = powerIsOverruled(record) ? { ...wanted, power: undefined } : wanted;
    return [...fieldLines(settings, machine), ...diskLines(wanted, machine, observed)];
  });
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
  { name: machine, disks }: WantedMachine,
  { disks: attached, disksInDoubt }: Machine,
  { looseDisks }: Observation,
) {
  if (disksInDoubt) return [];
  return disks.flatMap(({ name, platformId, sizeGb }): DriftLine[] => {
    const isIt = (disk: { platformId: string }) => disk.platformId === platformId;
    const actual = attached.find(isIt)?.sizeGb;
    if (actual === undefined)
      return [
        {
          machine,
          field: `disks.${name}`,
          wanted: 'attached',
          actual: looseDisks.some(isIt) ? 'detached' : 'missing',
        },
      ];
    return actual === sizeGb ? [] : [{ machine, field: `disks.${name}.sizeGb`, wanted: sizeGb, actual }];
  });
}

export function describeDrift({ machine, field, wanted, actual }: DriftLine): string {
  return field === 'machine'
    ? `${machine} is missing.`
    : `${field} of ${machine} is ${actual}, not ${wanted}.`;
}

/** Reports each difference once, when it is first seen. */
export function noteDrift(record: DeploymentRecord, at: string): void {
  const known = new Set(record.drift.map((line) => digest(line)));
  record.drift = driftOf(record);
  // A deployment that has gone altogether has had its own event.
  if (record.gone || !record.whole || !record.observed?.exists) return;

  const fresh = record.drift.filter((line) => !known.has(digest(line)));
  for (const drift of fresh.length > MOST_EVENTS ? [fresh] : fresh.map((line) => [line])) {
    const what =
      drift.length > 1 ? `${countOf(drift.length, 'thing')} differ.` : drift.map(describeDrift).join();
    const message = `${record.name} was changed outside Tenure: ${what} See: tenure drift ${record.name}`;
    addEvent(record, { type: 'drift.found', at, message, drift: drift.slice(0, MOST_EVENTS) });
  }
  if (known.size > 0 && record.drift.length === 0)
    addEvent(record, { type: 'drift.cleared', at, message: `${record.name} is as it is wanted.` });
}
