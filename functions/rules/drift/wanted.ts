// What is wanted follows Tenure's own changes, and never anyone else's.
import type { ActionName } from '../../../model/actions.ts';
import type { WantedMachine } from '../../../model/drift.ts';
import type { Disk, Machine, Observation } from '../../../model/observation.ts';
import type { Call, DeploymentRecord } from '../../../model/records.ts';
import { sameName } from '../goals/situation.ts';
import { mayShowNext } from '../own-work.ts';

type Aspect = 'power' | 'size' | 'disks' | 'machines';

export const sizeFields = ['cpus', 'memoryMb', 'size'] as const;
const everything: Aspect[] = ['power', 'size', 'disks', 'machines'];

/** What each action's calls can change. */
const aspectsOf: Partial<Record<ActionName, Aspect[]>> = {
  // A retry deploys the template again, over whatever was changed in between.
  provision: ['power', 'size', 'disks'],
  'power-on': ['power'],
  'power-off': ['power'],
  suspend: ['power'],
  'extend-lease': ['power'],
  resize: ['size'],
  'add-disk': ['disks'],
  'attach-disk': ['disks'],
  'grow-disk': ['disks'],
  'detach-disk': ['disks'],
  'remove-disk': ['disks'],
  'add-machines': ['machines', 'disks'],
  // One that fails may have stopped the machine, and detached what is kept.
  'remove-machines': ['machines', 'disks', 'power'],
  // One that fails or is cancelled has stopped, detached or deleted some of it.
  destroy: everything,
  apply: everything,
  'repair-drift': ['machines'],
  'update-inputs': everything,
  'revert-snapshot': everything,
  run: everything,
};

/** Takes the difference between two observations as wanted, as far as a call of ours can account for it. */
export function followOwnChanges(
  record: DeploymentRecord,
  before: Observation,
  after: Observation,
  lostIds: Set<string>,
): void {
  const { calls, queue, run } = record;
  const mayShowNow = (call: Call) => call.operationId === queue[0]?.id || mayShowNext(record, call);
  // A call whose answer was lost is forgotten when it cannot be found, and may have had its effect all the same.
  const causes = [...calls.filter(mayShowNow), ...(run?.lostCalls ? queue.slice(0, 1) : [])];
  const aspects = new Set(causes.flatMap(({ action }) => aspectsOf[action] ?? []));
  if (aspects.size === 0) return;

  const [earlier, later] = [byId(before.machines), byId(after.machines)];
  if (aspects.has('machines')) {
    record.wanted = record.wanted.filter(
      ({ platformId }) => later.has(platformId) || !earlier.has(platformId) || lostIds.has(platformId),
    );
    for (const machine of after.machines)
      if (!earlier.has(machine.platformId) && !machine.stranger) wantMachine(record, machine);
  }
  for (const wanted of record.wanted) {
    const [was, is] = [earlier.get(wanted.platformId), later.get(wanted.platformId)];
    if (!was || !is) continue;
    const fields = [
      ...(aspects.has('power') ? (['power'] as const) : []),
      ...(aspects.has('size') ? sizeFields : []),
    ];
    copyFields(
      wanted,
      is,
      fields.filter((field) => wanted[field] !== undefined && was[field] !== is[field]),
    );

    const [sizesBefore, sizesNow] = [byId(was.disks), byId(is.disks)];
    if (aspects.has('disks'))
      wantDisks(
        wanted,
        is,
        ({ platformId }) =>
          !lostIds.has(platformId) &&
          sizesBefore.get(platformId)?.sizeGb !== sizesNow.get(platformId)?.sizeGb,
      );
  }
}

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
