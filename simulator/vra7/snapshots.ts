// A machine's snapshots form a tree, which a client reads one level at a time from the action's form.
import * as z from 'zod';
import { type Action, VIRTUAL } from './action.ts';
import { parsed, refuse } from './protocol.ts';
import type { Json, Machine, Snapshot } from './records.ts';
import type { Vra } from './state.ts';

const SNAPSHOT = 'Infrastructure.Compute.Machine.Snapshot';
export const REFERENCE = 'provider-SnapshotReference';

const Reference = z.object({ type: z.literal('entityRef'), classId: z.literal(SNAPSHOT), id: z.string() });

export const ValuesQuery = z.object({
  dependencyValues: z.object({
    entries: z.array(z.object({ key: z.string(), value: z.object({ value: z.unknown() }).nullish() })),
  }),
  /** The parent whose children are wanted. */
  associateValue: Reference.nullish(),
});

export function snapshotValues(machine: Machine, query: z.infer<typeof ValuesQuery>): Json {
  const given = query.dependencyValues.entries.find(({ key }) => key === 'provider-machineId');
  if (given?.value?.value !== machine.machineId)
    refuse(400, 'provider-machineId does not name this machine.');
  return {
    values: machine.snapshots
      .filter(({ parentId }) => parentId === query.associateValue?.id)
      .map(({ id, name: label }) => ({
        label,
        underlyingValue: { type: 'entityRef', classId: SNAPSHOT, componentId: machine.machineId, id, label },
      })),
  };
}

export function deleteSnapshot(machine: Machine, { id, parentId }: Snapshot): void {
  machine.snapshots = machine.snapshots
    .filter((snapshot) => snapshot.id !== id)
    .map((snapshot) => (snapshot.parentId === id ? { ...snapshot, parentId } : snapshot));
  if (machine.currentSnapshotId === id) machine.currentSnapshotId = parentId;
}

function revert(machine: Machine, { id, hardware, hasMemory }: Snapshot, vra: Vra): void {
  Object.assign(machine, hardware, { currentSnapshotId: id });
  if (hasMemory) vra.setPower(machine, 'on');
  else if (vra.switches.revertPowersOff) vra.setPower(machine, 'off');
}

const create: Action<Machine> = {
  name: 'Create Snapshot',
  binding: `${VIRTUAL}CreateSnapshot`,
  form: (_, { switches }) => ({
    [switches.snapshotNameField]: null,
    'provider-description': null,
    'provider-memory': false,
  }),
  work(machine, vra, data) {
    const name = parsed(z.string().min(1), data[vra.switches.snapshotNameField]);
    return {
      finish() {
        const { cpus, memoryMb, disks, currentSnapshotId: parentId } = machine;
        // They count from 1 on each machine, so an id alone does not say which snapshot is meant.
        const id = String(++machine.snapshotsTaken);
        const hasMemory = data['provider-memory'] === true && machine.power === 'on';
        machine.snapshots = [
          ...machine.snapshots,
          { id, name, parentId, hasMemory, takenAt: vra.world.now, hardware: { cpus, memoryMb, disks } },
        ];
        machine.currentSnapshotId = id;
      },
    };
  },
};

function onSnapshot(name: string, binding: string, finish: typeof revert): Action<Machine> {
  return {
    name,
    binding: VIRTUAL + binding,
    fits: ({ snapshots }) => snapshots.length > 0,
    form: () => ({ [REFERENCE]: null }),
    work(machine, vra, data) {
      const { id } = parsed(Reference, data[REFERENCE]);
      const snapshot = machine.snapshots.find((each) => each.id === id) ?? refuse(400, 'No such snapshot.');
      return { finish: () => finish(machine, snapshot, vra) };
    },
  };
}

export const snapshotActions = [
  create,
  onSnapshot('Revert To Snapshot', 'RevertSnapshot', revert),
  onSnapshot('Delete Snapshot', 'DeleteSnapshot', deleteSnapshot),
];
