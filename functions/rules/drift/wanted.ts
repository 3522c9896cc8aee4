// The desired state of each machine, which drift is measured against.
import type { WantedMachine } from '../../../model/drift.ts';
import type { Disk, Machine } from '../../../model/observation.ts';
import type { DeploymentRecord } from '../../../model/records.ts';
import { sameName } from '../goals/context.ts';

export const sizeFields = ['cpus', 'memoryMb', 'size'] as const;

export function byId<Thing extends { platformId: string }>(things: Thing[]): Map<string, Thing> {
  return new Map(things.map((thing) => [thing.platformId, thing]));
}

export function copyFields(
  wanted: WantedMachine,
  machine: Machine,
  fields: readonly (keyof WantedMachine & keyof Machine)[],
) {
  for (const field of fields) Object.assign(wanted, { [field]: machine[field] });
}

/** Makes the disks that `isMeant` picks wanted as they are now, or not at all if they have gone. */
export function wantDisks(
  wanted: WantedMachine,
  { disks }: Machine,
  isMeant: (disk: Pick<Disk, 'name' | 'platformId'>) => boolean,
): void {
  wanted.disks = [
    ...wanted.disks.filter((disk) => !isMeant(disk)),
    ...disks
      .filter((disk) => !disk.foreign && !disk.stranger && isMeant(disk))
      .map(({ name, platformId, sizeGb }) => ({ name, platformId, sizeGb })),
  ];
}

/** A machine that takes the place of one that has gone takes over what was wanted of it. */
export function wantMachine(record: DeploymentRecord, machine: Machine): WantedMachine {
  const { name, platformId, component } = machine;
  const present = record.wanted.find((wanted) => wanted.platformId === platformId);
  if (present) return present;
  const isThere = (id: string) => record.observed?.machines.some((other) => other.platformId === id);
  const predecessor = record.wanted.find(
    (wanted) => sameName(wanted.component ?? wanted.name, component ?? name) && !isThere(wanted.platformId),
  );
  if (predecessor) {
    if (!record.listsMachines) wantTemplatesDisks(record, predecessor, machine);
    return Object.assign(predecessor, { name, platformId });
  }

  const wanted: WantedMachine = { name, platformId, component, disks: [] };
  // What a catalog item or a template chose was asked for through it. What an image happens to have was not.
  if (!record.listsMachines) copyFields(wanted, machine, sizeFields);
  wantDisks(
    wanted,
    machine,
    (disk) =>
      !record.listsMachines || !machine.disks.some((own) => own.boot && own.platformId === disk.platformId),
  );
  record.wanted.push(wanted);
  return wanted;
}

/** A template makes a machine again with disks of its own. Only one that was asked for by name can still be missing. */
function wantTemplatesDisks({ inventory }: DeploymentRecord, wanted: WantedMachine, machine: Machine): void {
  const items = byId(inventory);
  wantDisks(
    wanted,
    machine,
    ({ name, platformId }) =>
      !items.get(platformId)?.named || machine.disks.some((disk) => sameName(disk.name, name)),
  );
}

/** For a deployment that is taken over: its sizes and disks are wanted as they are, and its power is not. */
export function wantAsItIs(record: DeploymentRecord): void {
  for (const machine of record.observed?.machines ?? [])
    copyFields(wantMachine(record, machine), machine, sizeFields);
}
