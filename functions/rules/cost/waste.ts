// What costs money and may serve nobody, with what would end that.
import type { Endpoint } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Importable } from '../../../model/import.ts';
import type { Machine } from '../../../model/observation.ts';
import type { Rates } from '../../../model/rates.ts';
import type { Remedy } from '../../../model/remedy.ts';
import type { Waste } from '../../../model/reports.ts';
import type { Compute } from '../../../model/records/usage.ts';
import { sameName } from '../goals/context.ts';
import { itemsById } from '../inventory/inventory.ts';
import { snapshotsWithDates } from '../inventory/snapshots.ts';
import { addSeconds, DAY, hasCome } from '../time.ts';
import { computeOf, gbOf, isAllocated, loadOf } from './load.ts';
import { monthlyPrice } from './prices.ts';

const OLD_AFTER_SECONDS = 30 * DAY;

type Finding = Pick<Waste, 'kind' | 'name' | 'since' | 'remedy'> & { compute?: Compute[]; diskGb: number };

export interface WasteContext {
  now: string;
  rates?: Rates;
  /** Its platform can take one machine out of it. */
  canRemoveMachines: boolean;
}

function priced(rates: Rates | undefined, compute: Compute[], diskGb: number) {
  return {
    currency: rates?.currency ?? null,
    monthlyCost: rates ? monthlyPrice(rates, compute, diskGb) : null,
  };
}

export function wasteIn(record: DeploymentRecord, context: WasteContext): Waste[] {
  const { team, endpoint, keptDisk, desired, work } = record;
  const load = loadOf(record);
  if (!load || desired.recycled || keptDisk?.takenBy || work.queue.some(({ action }) => action === 'destroy'))
    return [];

  const { name, createdAt } = record;
  const findings: Finding[] = [...stoppedMachines(record, context), ...oldSnapshots(record, context.now)];
  const machineCount = record.observed.latest?.machines.length ?? 0;
  // Where every machine is listed as stopped, this would count their disks again.
  const isInUse = findings.filter(({ kind }) => kind === 'stopped-machine').length < machineCount;
  const hasTimes = Boolean(desired.lease ?? desired.schedule);
  if (keptDisk)
    findings.push({
      kind: 'kept-disk',
      name: keptDisk.name,
      since: keptDisk.keptAt,
      remedy: { kind: 'delete-kept-disk', params: { id: keptDisk.id } },
      diskGb: load.diskGb,
    });
  // Neither a lease nor a schedule acts on what Tenure only observes.
  else if (isInUse && (!hasTimes || desired.management === 'observe'))
    findings.push({
      kind: 'no-lease-or-schedule',
      name,
      since: createdAt,
      remedy: { kind: hasTimes ? 'manage' : 'add-lease-or-schedule', params: { deployment: name } },
      compute: load.running,
      diskGb: load.diskGb,
    });
  return findings.map(({ compute = [], diskGb, remedy, ...finding }) => ({
    ...finding,
    deployment: load.deployment,
    team,
    endpoint,
    ...priced(context.rates, compute, diskGb),
    remedy,
  }));
}

/** A platform can give two machines, or two snapshots, the same name. */
function nameOrId(
  { name, platformId }: { name: string; platformId: string },
  all: { name: string }[],
): string {
  return all.filter((other) => sameName(other.name, name)).length > 1 ? platformId : name;
}

const isOld = (since: string, now: string) => hasCome(addSeconds(since, OLD_AFTER_SECONDS), now);

function stoppedMachines(record: DeploymentRecord, { now, canRemoveMachines }: WasteContext): Finding[] {
  const { name: deployment, observed, meter } = record;
  const machines = observed.latest?.machines ?? [];
  const stopped = machines.flatMap((machine) => {
    // Format 1 did not note when a machine stopped, but it has been off for as long as it has been metered.
    const since = observed.powerChanges?.[machine.platformId]?.at ?? meter?.startedAt;
    const isOff = machine.power === 'off' || machine.power === 'suspended';
    return isOff && since && isOld(since, now) ? [{ machine, since }] : [];
  });
  // Someone else's machine is never proposed for deletion, by itself or with the rest.
  function remedyFor(machine: Machine): Remedy {
    if (stopped.length === machines.length && !machines.some(({ stranger }) => stranger))
      return { kind: 'destroy', params: { deployment } };
    return canRemoveMachines && !machine.stranger
      ? { kind: 'remove-machine', params: { deployment, machine: nameOrId(machine, machines) } }
      : { kind: 'list-actions', params: { deployment } };
  }
  return stopped.map(({ machine, since }) => ({
    kind: 'stopped-machine',
    name: machine.name,
    since,
    remedy: remedyFor(machine),
    compute: computeOf(isAllocated(record, machine) ? [machine] : []),
    diskGb: gbOf(machine.disks),
  }));
}

/** No platform tells how large a snapshot is, so it is priced at the most that it can hold: its machine's disks. */
function oldSnapshots(record: DeploymentRecord, now: string): Finding[] {
  const items = itemsById(record);
  const machines = record.observed.latest?.machines ?? [];
  return machines.flatMap((machine) =>
    snapshotsWithDates(machine, items)
      .filter(({ createdAt, expiresAt }) => createdAt && !expiresAt && isOld(createdAt, now))
      .map((snapshot): Finding => ({
        kind: 'old-snapshot',
        name: snapshot.name,
        since: snapshot.createdAt,
        remedy: {
          kind: 'delete-snapshot',
          params: {
            deployment: record.name,
            machine: nameOrId(machine, machines),
            name: nameOrId(snapshot, machine.snapshots ?? []),
          },
        },
        diskGb: gbOf(machine.disks),
      })),
  );
}

/** A listing shows neither a machine's disks nor its named size, so the cost of what is off, or is priced by size, is unknown. */
export function unmanagedWaste(thing: Importable, { name: endpoint, rates }: Endpoint): Waste {
  const { name, platformId, createdAt, machines, cpus, memoryMb, sizeGb, power } = thing;
  const isRunning = cpus !== null && (power === 'on' || power === 'mixed');
  const isPricedBySizeAlone = !!rates?.sizes && rates.cpuHour + rates.memoryGbHour === 0;
  const compute = isRunning ? [{ machines: machines ?? 0, cpus, memoryMb: memoryMb ?? 0 }] : [];
  const { currency, monthlyCost } = priced(rates, compute, sizeGb ?? 0);
  return {
    kind: 'unmanaged',
    name,
    since: createdAt,
    deployment: null,
    team: null,
    endpoint,
    currency,
    monthlyCost: (isRunning && !isPricedBySizeAlone) || sizeGb !== null ? monthlyCost : null,
    remedy: { kind: 'import', params: { endpoint, platformId } },
  };
}
