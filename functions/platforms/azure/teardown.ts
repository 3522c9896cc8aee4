// Chooses the calls that delete. Deleting a deployment on Azure deletes only its history, so each resource gets its own.
import { type Observation, partsOf, type Resource } from '../../../model/observation.ts';
import { listOf } from '../../../model/wording.ts';
import type { Choice, Subject } from '../../lifecycle/ports/adapter.ts';
import { type Change, deletionKey, type NeedOf } from '../../rules/goals/change.ts';
import { callFor } from '../ways.ts';
import { typeOf, types } from './ids.ts';
import { MachineState } from './machine.ts';
import { whyUnreadable } from './observe.ts';
import { deletion, type PlatformRequest, type Planned } from './requests.ts';
import { deletingPart } from './snapshots.ts';

/** Each can be in use by those before it. A type that is not listed goes first, and gets another pass if need be. */
const deletionOrder = [
  [types.nic],
  ['microsoft.network/loadbalancers'],
  ['microsoft.network/publicipaddresses'],
  ['microsoft.network/virtualnetworks', 'microsoft.network/virtualnetworks/subnets'],
  ['microsoft.network/networksecuritygroups', 'microsoft.network/routetables'],
  ['microsoft.compute/availabilitysets', 'microsoft.compute/images', 'microsoft.storage/storageaccounts'],
  [types.deployment],
];

const rankOf = ({ platformId }: Resource) =>
  deletionOrder.findIndex((tier) => tier.includes(typeOf(platformId) ?? ''));

function deleting(change: Change, resource: Resource, latest: Observation, { inventory }: Subject): Planned {
  const { name, platformId } = resource;
  const unreadable = whyUnreadable(latest, platformId);
  const why =
    inventory.find((item) => item.platformId === platformId)?.ownershipUnknownReason ??
    (unreadable &&
      `The resource cannot be read, so Tenure cannot tell that it is still the one that it made. ${unreadable}`);
  const request: PlatformRequest = why ? { kind: 'decline', why } : deletion(platformId);
  const key = deletionKey(resource);
  return {
    ...callFor(change, 'delete', `Delete ${name}`, request),
    key,
    covers: [key],
    fallback: 'next-pass',
  };
}

/** A lock that the template set would block all else. Anyone else's is never touched. */
export function unlocking(change: Change, { latest, failed }: Choice, subject: Subject): Planned[] {
  return latest.others
    .filter(({ platformId }) => typeOf(platformId) === types.lock)
    .map((lock) => deleting(change, lock, latest, subject))
    .filter(({ key }) => !failed.has(key));
}

export function deletingMachine(
  change: NeedOf<'delete-machine'>,
  { latest, failed }: Choice,
  subject: Subject,
): Planned[] {
  const { machine, inTeardown } = change;
  const { name, platformId: machineId, snapshots = [] } = machine;
  const inPasses = inTeardown ? { fallback: 'next-pass' as const } : {};
  const unlessBlocked = (call: Planned) => (inTeardown && failed.has(call.key) ? [] : [call]);
  if (machine.unreadable) {
    const why = `${machine.unreadable} Tenure deletes neither it nor what is on it unseen.`;
    const covers = [change.key, ...partsOf(machine).map(deletionKey)];
    return unlessBlocked(
      callFor(change, 'declining', `Delete ${name}`, { kind: 'decline', why }, { covers, ...inPasses }),
    );
  }
  const { takesOurs, takesTheirs } = MachineState.parse(machine.adapterState);

  // Snapshots outlive their machine on Azure. A teardown comes to them later.
  const isItsOwn = ({ platformId }: Resource) =>
    subject.inventory.some((item) => item.platformId === platformId && item.machineId === machineId);
  const leftovers = inTeardown ? [] : [...snapshots, ...latest.others.filter(isItsOwn)];
  if (leftovers.length > 0) return leftovers.map((snapshot) => deletingPart(change, snapshot));

  const covers = [change.key, ...takesOurs.map((platformId) => deletionKey({ platformId }))];
  const more = { covers, ...inPasses };
  const call =
    takesTheirs.length > 0
      ? callFor(
          change,
          'sparing',
          `Keep what is not ours from going with ${name}`,
          { kind: 'spare', machineId, ids: takesTheirs },
          more,
        )
      : callFor(change, 'delete', `Delete ${name}`, deletion(machineId), more);
  return unlessBlocked(call);
}

export function deletingDisk(
  change: NeedOf<'delete-disk'>,
  { latest, failed }: Choice,
  subject: Subject,
): Planned[] {
  const { disk, inTeardown } = change;
  const call = deleting(change, { ...disk, kind: 'disk' }, latest, subject);
  if (!inTeardown) return [{ ...call, fallback: undefined }];
  return failed.has(call.key) ? [] : [call];
}

/** A machine that could not be deleted may be running, and needs what is around it. Declining tells the receipt so. */
function sparingTheRest(change: Change, { latest, failed }: Choice): Planned[] {
  const why = `The resource stays for as long as ${listOf(latest.machines.map(({ name }) => name))} cannot be deleted, and may need it.`;
  const covers = latest.others.map(deletionKey).filter((key) => !failed.has(key));
  const call = callFor(
    change,
    'waiting',
    'Delete the rest',
    { kind: 'decline', why },
    { covers, fallback: 'next-pass' },
  );
  return failed.has(call.key) ? [] : [call];
}

export function deletingTheRest(change: Change, choice: Choice, subject: Subject): Planned[] {
  const { latest, failed } = choice;
  if (latest.machines.length > 0) return sparingTheRest(change, choice);
  const rest = latest.others.filter(({ kind }) => kind !== 'deployment');
  // The history goes last, and stays for as long as there is something that it helps to explain.
  const next = (rest.length > 0 ? rest : latest.others).filter(
    (resource) => !failed.has(deletionKey(resource)),
  );
  const first = Math.min(...next.map(rankOf));
  return next
    .filter((resource) => rankOf(resource) === first)
    .map((resource) => deleting(change, resource, latest, subject));
}
