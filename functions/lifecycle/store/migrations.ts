// Brings what format 1 stored to format 2 as it is read. The next write stores it so.
import * as z from 'zod';
import { Trigger } from '../../../model/api.ts';
import { WantedMachine } from '../../../model/drift.ts';
import { Time } from '../../../model/fields.ts';
import { Observation } from '../../../model/observation.ts';
import { InventoryItem } from '../../../model/records/inventory.ts';
import { byId } from '../../rules/drift/wanted.ts';

/** What format 1 called each field that has another name now. */
const formerNames = new Map([
  ['clues', 'recoveryKeys'],
  ['doubt', 'ownershipUnknownReason'],
  ['duty', 'scheduledTask'],
  ['findings', 'admissionData'],
  ['founding', 'initialRecord'],
  ['note', 'adapterState'],
  ['order', 'payload'],
  ['origin', 'rootOperationId'],
  ['riders', 'batchedOperations'],
  ['spared', 'notOwnedReason'],
  ['takes', 'importedItems'],
  ['wishes', 'machineSpecs'],
]);

/** An object with its own fields renamed. It goes deeper only as `shape` says, since users' values are inside. */
function renamed(shape: z.ZodRawShape = {}) {
  return z
    .looseObject(shape)
    .transform((fields): unknown =>
      Object.fromEntries(
        Object.entries(fields).map(([name, value]) => [formerNames.get(name) ?? name, value]),
      ),
    );
}

const List = z.array(renamed());
const OldObservation = renamed({ machines: z.array(renamed({ disks: List })), looseDisks: List });
const OldCall = renamed({
  riders: List.optional(),
  fallback: z
    .string()
    .transform((way) => (way === 'without-riders' ? 'unbatched' : way))
    .optional(),
});

/** It was one flat list. The fields that are not named here are checked once they are in their groups. */
const OldDeployment = z.looseObject({
  whole: z.boolean(),
  wanted: z.array(WantedMachine),
  observed: OldObservation.pipe(Observation).optional(),
  inventory: List.pipe(z.array(InventoryItem)),
  removed: List,
  queue: List,
  pending: List,
  run: renamed({ first: OldObservation.optional() }).optional(),
  calls: z.array(OldCall),
  interrupted: renamed({ first: OldObservation }).optional(),
  setback: renamed().optional(),
  lastPowerChange: z
    .object({ to: z.enum(['on', 'off']), at: Time, actor: z.string(), trigger: Trigger })
    .optional(),
  /** It could be past the year 9999, which is no valid time. The upgrade works it out afresh. */
  reviewAt: Time.optional().catch(undefined),
});
type OldDeployment = z.infer<typeof OldDeployment>;

/** Each group's schema takes its own fields from the flat list, and leaves the rest. */
export function migrateDeployment(stored: unknown): unknown {
  const old = OldDeployment.parse(stored);
  return {
    ...old,
    kind: old.keptDisk ? 'kept-disk' : 'deployment',
    adapterState: old.note,
    awaitsUpgrade: true,
    desired: { ...old, machines: wantedMachinesOf(old), replay: { inputsChangedBy: old.inputsChangedBy } },
    observed: {
      ...old,
      latest: old.observed,
      at: old.observedAt,
      inventory: inventoryOf(old),
      duplicates: [],
      powerChanges: powerChangesOf(old),
    },
    work: { ...old, lostCreates: [] },
    automation: old,
    outbox: old,
  };
}

export function migrateOperation(stored: unknown): unknown {
  return renamed().parse(stored);
}

const OldPayload = renamed({
  lookups: renamed(),
  founding: z.unknown().transform(migrateDeployment).optional(),
  takes: List.optional(),
});

export function migratePayload(stored: unknown): unknown {
  return OldPayload.parse(stored);
}

/** A machine that is wanted off, and that Tenure did not stop, is so because its file says so. */
function wantedMachinesOf({ wanted, lastPowerChange }: OldDeployment): WantedMachine[] {
  return wanted.map((machine) =>
    machine.power === 'off' && lastPowerChange?.to !== 'off' ? { ...machine, standby: 'off' } : machine,
  );
}

/** One change was kept for the whole deployment. It still holds for the machines that are as it left them. */
function powerChangesOf({ observed, lastPowerChange: last }: OldDeployment) {
  const changes = (observed?.machines ?? []).flatMap(({ platformId, power }) =>
    last?.to === (power === 'suspended' ? 'off' : power)
      ? [[platformId, { to: power, at: last.at, cause: last.trigger, actor: last.actor }] as const]
      : [],
  );
  return Object.fromEntries(changes);
}

/** Format 1 did not note whose a thing is. But all that Tenure had made or been given was wanted, and nothing else. */
function inventoryOf({ inventory, whole, observed, wanted }: OldDeployment): InventoryItem[] {
  if (!whole) return inventory;
  const ours = byId(wanted.flatMap((machine) => [machine, ...machine.disks]));
  const things = (observed?.machines ?? []).flatMap((machine) => {
    const isOurs = ours.has(machine.platformId);
    return [machine, ...machine.disks.filter(({ boot, independent }) => !independent && !(boot && isOurs))];
  });
  const strangers = byId(things.filter(({ platformId }) => !ours.has(platformId)));
  return inventory.map((item) =>
    strangers.has(item.platformId) && !item.named ? { ...item, stranger: true } : item,
  );
}
