// Brings records of format 1 to format 2 as they are read. The next write stores them so.
import * as z from 'zod';
import { Trigger } from '../../../model/api.ts';
import { WantedMachine } from '../../../model/drift.ts';
import { Time } from '../../../model/fields.ts';
import { Observation } from '../../../model/observation.ts';
import { InventoryItem } from '../../../model/records.ts';

/** The fields that format 2 holds differently. */
const DeploymentOfFormat1 = z.looseObject({
  observed: Observation.optional(),
  wanted: z.array(WantedMachine),
  whole: z.boolean(),
  inventory: z.array(InventoryItem),
  lastPowerChange: z
    .object({ to: z.enum(['on', 'off']), at: Time, actor: z.string(), trigger: Trigger })
    .optional(),
  /** It could be past the year 9999, which is no valid time. The upgrade works it out afresh. */
  reviewAt: Time.optional().catch(undefined),
});

export function migrateDeployment(stored: unknown): unknown {
  const { lastPowerChange: last, ...record } = DeploymentOfFormat1.parse(stored);
  // One change was kept for the whole deployment. It still holds for the machines that are as it left them.
  const powerChanges = (record.observed?.machines ?? []).flatMap(({ platformId, power }) =>
    last?.to === (power === 'suspended' ? 'off' : power)
      ? [[platformId, { to: power, at: last.at, cause: last.trigger, actor: last.actor }] as const]
      : [],
  );
  const strangers = record.whole ? unwantedIn(record.observed, record.wanted) : new Set();
  return {
    ...record,
    inventory: record.inventory.map((item) =>
      strangers.has(item.platformId) && !item.named ? { ...item, stranger: true } : item,
    ),
    powerChanges: Object.fromEntries(powerChanges),
    // A machine that is wanted off, and that Tenure did not stop, is so because its file says so.
    wanted: record.wanted.map((machine) =>
      machine.power === 'off' && last?.to !== 'off' ? { ...machine, standby: 'off' } : machine,
    ),
    awaitsUpgrade: true,
  };
}

/** Format 1 did not note whose a thing is. But all that Tenure had made or been given was wanted, and nothing else. */
function unwantedIn(observed: Observation | undefined, wanted: WantedMachine[]): Set<string> {
  const ours = new Set(
    wanted.flatMap((machine) => [machine, ...machine.disks]).map(({ platformId }) => platformId),
  );
  const things = (observed?.machines ?? []).flatMap((machine) => {
    const isOurs = ours.has(machine.platformId);
    return [machine, ...machine.disks.filter(({ boot, independent }) => !independent && !(boot && isOurs))];
  });
  return new Set(things.map(({ platformId }) => platformId).filter((id) => !ours.has(id)));
}
