// What a deployment uses, going by what was last seen of it.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Disk, Machine } from '../../../model/observation.ts';
import type { Compute, Load } from '../../../model/records/usage.ts';
import { wantedOff } from '../schedules/schedule.ts';
import { statusOf } from '../status/status.ts';
import { isBefore } from '../time.ts';
import { withKnownSize } from './given-sizes.ts';

/** Nothing, if it has neither machines nor disks. A kept disk counts under the deployment that it came from. */
export function loadOf(record: DeploymentRecord): Load | undefined {
  const { name, endpoint, team, owner, gone, keptDisk, desired, observed, outbox } = record;
  // An import has no inventory until it has won its claims.
  if (gone || observed.inventory.length === 0) return undefined;
  const seen = keptDisk ? [] : [observed.latest ?? [], observed.duplicates].flat();
  const machines = seen.flatMap((each) => each.machines).map((machine) => withKnownSize(record, machine));
  // A disk that is being taken in counts on its own record until that is closed.
  const arriving = outbox.transfers.filter(({ direction }) => direction === 'in');
  const disks = seen
    .flatMap((each) => [...each.machines.flatMap((machine) => machine.disks), ...each.looseDisks])
    .filter(({ platformId }) => !arriving.some((disk) => disk.platformId === platformId));
  const diskGb = keptDisk?.sizeGb ?? gbOf(disks);
  if (machines.length === 0 && diskGb === 0) return undefined;
  return {
    deployment: keptDisk?.deployment ?? name,
    endpoint,
    team,
    owner,
    tags: desired.tags,
    running: computeOf(machines.filter((machine) => isAllocated(record, machine))),
    saved: computeOf(machines.filter((machine) => isKeptOffBySchedule(record, machine))),
    diskGb,
  };
}

/** Someone else's disk is not counted, wherever it is attached. */
export function gbOf(disks: Pick<Disk, 'sizeGb' | 'foreign'>[]): number {
  return disks.reduce((sum, { sizeGb, foreign }) => sum + (foreign ? 0 : sizeGb), 0);
}

/** Whether it holds its CPUs and memory. One whose power cannot be read is taken to be as it last was. */
export function isAllocated({ observed }: DeploymentRecord, machine: Machine): boolean {
  const power = machine.power === 'unknown' ? observed.powerChanges?.[machine.platformId]?.to : machine.power;
  return power === 'on' || machine.stillAllocated === true;
}

/** The schedule that it has now stopped it, and nothing else would keep it off: no hold, file, expiry, pause or failure. */
function isKeptOffBySchedule(record: DeploymentRecord, machine: Machine): boolean {
  const { schedule, management } = record.desired;
  const stop = record.observed.powerChanges?.[machine.platformId];
  if (!schedule || stop?.cause !== 'schedule' || isBefore(stop.at, schedule.since)) return false;
  if (record.automation.startIsLate) return false;
  const isInCharge = management !== 'observe' && !schedule.holdUntil && statusOf(record) === 'ready';
  return isInCharge && !wantedOff(record).has(machine.platformId) && !isAllocated(record, machine);
}

export function computeOf(machines: Pick<Machine, 'size' | 'cpus' | 'memoryMb'>[]): Compute[] {
  return [...new Set(machines.map(({ size }) => size))].sort().map((size) => {
    const alike = machines.filter((machine) => machine.size === size);
    const total = (figure: 'cpus' | 'memoryMb') => alike.reduce((sum, each) => sum + (each[figure] ?? 0), 0);
    const unsized = alike.filter(({ cpus }) => cpus === undefined).length || undefined;
    return { size, machines: alike.length, unsized, cpus: total('cpus'), memoryMb: total('memoryMb') };
  });
}
