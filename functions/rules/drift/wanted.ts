// The desired state of each machine, which drift is measured against.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { WantedMachine } from '../../../model/drift.ts';
import type { Disk, Machine } from '../../../model/observation.ts';
import { sameName } from '../goals/context.ts';
import { revised } from '../revise.ts';

export const sizeFields = ['cpus', 'memoryMb', 'size'] as const;

export function byId<Thing extends { platformId: string }>(things: Thing[]): Map<string, Thing> {
  return new Map(things.map((thing) => [thing.platformId, thing]));
}

/** Wants these fields as the machine has them now. */
export function withFieldsOf(
  wanted: WantedMachine,
  machine: Machine,
  fields: readonly (keyof WantedMachine & keyof Machine)[],
): WantedMachine {
  return { ...wanted, ...Object.fromEntries(fields.map((field) => [field, machine[field]])) };
}

/** Wants the disks that `isMeant` picks as they are now, or not at all if they have gone. */
export function withDisksOf(
  wanted: WantedMachine,
  { disks }: Machine,
  isMeant: (disk: Pick<Disk, 'name' | 'platformId'>) => boolean,
): WantedMachine {
  const present = disks
    .filter((disk) => !disk.foreign && !disk.stranger && isMeant(disk))
    .map(({ name, platformId, sizeGb }) => ({ name, platformId, sizeGb }));
  return { ...wanted, disks: [...wanted.disks.filter((disk) => !isMeant(disk)), ...present] };
}

type Edit = (wanted: WantedMachine, machine: Machine) => WantedMachine;

export function withWanted(record: DeploymentRecord, machines: WantedMachine[]): DeploymentRecord {
  return revised(record, { desired: { machines } });
}

/** Changes what is wanted of those of these machines that are wanted at all. */
export function editWanted(record: DeploymentRecord, machines: Machine[], edit: Edit): DeploymentRecord {
  const meant = byId(machines);
  const edited = record.desired.machines.map((wanted) => {
    const machine = meant.get(wanted.platformId);
    return machine ? edit(wanted, machine) : wanted;
  });
  return withWanted(record, edited);
}

/** Makes machines wanted, if they are not yet, and then changes what is wanted of them. */
export function wantMachines(
  record: DeploymentRecord,
  machines: Machine[],
  edit: Edit = (wanted) => wanted,
): DeploymentRecord {
  return editWanted(machines.reduce(wantMachine, record), machines, edit);
}

/** A machine that takes the place of one that has gone takes over what was wanted of it. */
function wantMachine(record: DeploymentRecord, machine: Machine): DeploymentRecord {
  const { name, platformId, component } = machine;
  const { listsMachines, desired, observed } = record;
  if (desired.machines.some((wanted) => wanted.platformId === platformId)) return record;
  const isThere = (id: string) => observed.latest?.machines.some((other) => other.platformId === id);
  const predecessor = desired.machines.find(
    (wanted) => sameName(wanted.component ?? wanted.name, component ?? name) && !isThere(wanted.platformId),
  );
  if (predecessor) {
    const inherited = listsMachines ? predecessor : withTemplatesDisks(record, predecessor, machine);
    return withWanted(
      record,
      desired.machines.with(desired.machines.indexOf(predecessor), { ...inherited, name, platformId }),
    );
  }

  // What a catalog item or a template chose was asked for through it. What an image happens to have was not.
  const sized = withFieldsOf(
    { name, platformId, component, disks: [] },
    machine,
    listsMachines ? [] : sizeFields,
  );
  const isAsked = (disk: { platformId: string }) =>
    !listsMachines || !machine.disks.some((own) => own.boot && own.platformId === disk.platformId);
  return withWanted(record, [...desired.machines, withDisksOf(sized, machine, isAsked)]);
}

/** A template makes a machine again with disks of its own. Only one that was asked for by name can still be missing. */
function withTemplatesDisks(
  { observed }: DeploymentRecord,
  wanted: WantedMachine,
  machine: Machine,
): WantedMachine {
  const items = byId(observed.inventory);
  return withDisksOf(
    wanted,
    machine,
    ({ name, platformId }) =>
      !items.get(platformId)?.named || machine.disks.some((disk) => sameName(disk.name, name)),
  );
}

/** For a deployment that is taken over: its sizes and disks are wanted as they are, and its power is not. */
export function wantAsItIs(record: DeploymentRecord): DeploymentRecord {
  return wantMachines(record, record.observed.latest?.machines ?? [], (wanted, machine) =>
    withFieldsOf(wanted, machine, sizeFields),
  );
}

/** A disk that became wanted before the platform gave its size is wanted at the first size that it gives. */
export function wantSizesNowKnown(record: DeploymentRecord, machines: Machine[]): DeploymentRecord {
  return editWanted(record, machines, (wanted, { disks }) => ({
    ...wanted,
    disks: wanted.disks.map((disk) => ({
      ...disk,
      sizeGb: disk.sizeGb || (disks.find(({ platformId }) => platformId === disk.platformId)?.sizeGb ?? 0),
    })),
  }));
}
