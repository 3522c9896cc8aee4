// Up to vCD 10.5 a machine has one snapshot. From 10.6 it has several, and the older calls would take them all.
import * as z from 'zod';
import type { Machine } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import { type PlannedCall, type Purpose, TryLater } from '../../lifecycle/ports/adapter.ts';
import type { NeedOf } from '../../rules/goals/change.ts';
import { timeIn } from '../dates.ts';
import { path } from '../http.ts';
import { callFor, onceOnly } from '../ways.ts';
import { unlessRefused } from './answers.ts';
import type { Change, VcdApi } from './api.ts';
import type { PlatformRequest } from './call-kinds.ts';
import { idOf, machinesIn } from './ids.ts';
import { requestOn } from './requests.ts';
import { type Element, one, tag } from './xml.ts';

type Call = PlannedCall<PlatformRequest>;
type SnapshotChange = NeedOf<'snapshot' | 'revert' | 'delete-snapshot'>;

const SEVERAL_SINCE = 39;
/** Longer than the life cycle goes by one look. */
const LOOK_AGAIN_SECONDS = 10;
const Listed = z.object({ id: z.string(), name: z.string().nullish(), dateCreated: z.unknown().optional() });

/** A colon may stand in a path, and vCD's own examples leave those of an id as they are. */
const segment = (id: string) => path`${id}`.replaceAll('%3A', ':');
const listOn = (vmId: string) => `/cloudapi/1.0.0/vm/${segment(vmId)}/snapshots`;

/** The list costs a request for each machine, so it is read only when it matters or the vApp shows a snapshot. */
export async function withSnapshots(
  api: VcdApi,
  vApp: Element,
  machines: Machine[],
  purpose: Purpose,
): Promise<Machine[]> {
  if ((await api.version()) < SEVERAL_SINCE) return machines;
  const showNone = machinesIn(vApp)
    .filter((vm) => one(vm, 'SnapshotSection') && !one(vm, 'SnapshotSection/Snapshot'))
    .map(idOf);
  const read: Machine[] = [];
  for (const machine of machines) {
    const listed =
      !purpose.snapshots && showNone.includes(machine.platformId)
        ? []
        : await api.list(listOn(machine.platformId), Listed).catch(unlessRefused);
    const snapshots = listed?.map(({ id, name, dateCreated }) => ({
      name: name ?? 'snapshot',
      platformId: id,
      createdAt: timeIn(dateCreated),
    }));
    const adapterState = { ...machine.adapterState, ...(!listed && { hidesSnapshots: true }) };
    read.push({ ...machine, snapshots, holdsSeveralSnapshots: true, adapterState });
  }
  return read;
}

/** Comes before each older call, since a session or an observation can be from before an upgrade. */
export async function checkHoldsOneSnapshot(api: VcdApi): Promise<void> {
  if ((await api.newestVersion()) >= SEVERAL_SINCE)
    throw new TryLater(
      'busy',
      'vCD now keeps several snapshots, so they are read again.',
      LOOK_AGAIN_SECONDS,
    );
}

export function onSnapshot(change: SnapshotChange): Call {
  const { name, platformId, holdsSeveralSnapshots, adapterState } = change.machine;
  // Those that the machine is known with are from an earlier look, and nothing could be read back.
  if (adapterState?.hidesSnapshots)
    throw new Refusal(
      'platform-refused',
      `Tenure cannot list the snapshots of ${name}: vCD refuses GET ${listOn(platformId)}. Check the account’s rights.`,
    );
  const request = holdsSeveralSnapshots
    ? amongSeveral(change)
    : { ...onTheOnlyOne(change), assumesOneSnapshot: true };
  if (change.kind === 'revert') return callFor(change, 'revert', `Revert ${name}`, request, onceOnly);
  if (change.kind === 'delete-snapshot')
    return callFor(change, 'remove', `Delete the snapshot of ${name}`, request);
  const isOneMore = holdsSeveralSnapshots && change.machine.snapshots?.length;
  return callFor(change, 'create', `Snapshot ${name}`, request, {
    repeatable: false,
    makes: { kind: 'other', name: change.name },
    advice: isOneMore ? 'If it has as many snapshots as it may, delete one first.' : undefined,
  });
}

function amongSeveral(change: SnapshotChange) {
  const { platformId: on, snapshots = [] } = change.machine;
  const sending = (sent: Change) => ({ kind: 'change' as const, on, build: () => sent });
  if (change.kind === 'snapshot') {
    const json = { name: change.name, memory: false, quiesce: false };
    const earlier = snapshots.map(({ platformId }) => platformId);
    return { ...sending({ method: 'POST', path: listOn(on), json }), earlier };
  }
  const address = `${listOn(on)}/${segment(change.snapshot.platformId)}`;
  return sending(
    change.kind === 'revert'
      ? { method: 'POST', path: `${address}/revert` }
      : { method: 'DELETE', path: address },
  );
}

function onTheOnlyOne(change: SnapshotChange) {
  const on = change.machine.platformId;
  if (change.kind === 'revert')
    return requestOn(on, 'vappRevertToCurrentSnapshot', 'POST', '/action/revertToCurrentSnapshot');
  if (change.kind === 'delete-snapshot')
    return requestOn(on, 'vappRemoveAllSnapshots', 'POST', '/action/removeAllSnapshots');
  const body = () => tag('CreateSnapshotParams', { name: change.name, memory: false, quiesce: false });
  return {
    ...requestOn(on, 'vappCreateSnapshot', 'POST', '/action/createSnapshot', 'createSnapshotParams', body),
    replaces: change.replaces?.platformId,
  };
}
