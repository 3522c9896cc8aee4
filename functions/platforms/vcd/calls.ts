// Preparing, sending and finding a call. The orders come from choose.ts.
import * as z from 'zod';
import { Refusal } from '../../../model/problem.ts';
import type { Call } from '../../../model/records.ts';
import type { Accepted, Made, Subject } from '../../lifecycle/ports/adapter.ts';
import type { Change, VcdApi } from './api.ts';
import { idBehind, pathOf } from './ids.ts';
import { Slot } from './machine.ts';
import { checkNotBusy, FINISHED, handleOf, ourNewTasks, recentTaskIds } from './tasks.ts';
import { all, attribute, type Element, textAt } from './xml.ts';

export const RecoveryKeys = z.object({
  /** The entity that its task will belong to. A call that makes a vApp or a disk has none yet. */
  on: z.string().optional(),
  /** What the task's operationName will be, where that is known. */
  operation: z.string().optional(),
  isDeletion: z.boolean().optional(),
  /** The tasks that were there before. */
  known: z.array(z.string()).default([]),
  /** Where a new internal disk goes, which is all that tells it from the others. */
  slot: Slot.optional(),
  /** The snapshot that a new one replaces. */
  replaces: z.string().optional(),
});

export interface Order extends Omit<z.input<typeof RecoveryKeys>, 'known'> {
  /** `current` is the entity as it was just read. A PUT replaces all, so it has to carry what stays. */
  request: (context: {
    current: Element | undefined;
    marker: string;
    hrefOf: (id: string) => string;
  }) => Change;
  current?: Element;
}

/** vCD keeps a vApp's name unique in the whole organization. */
export async function checkNameIsFree(api: VcdApi, name: string): Promise<void> {
  if ((await vAppsCalled(api, name)).length === 0) return;
  throw new Refusal(
    'name-taken',
    `${api.name} already has a vApp called "${name}" that Tenure does not manage. Choose another name.`,
  );
}

async function vAppsCalled(api: VcdApi, name: string): Promise<Element[]> {
  const listed = await api.query('vApp', { name });
  // A query goes on listing one that has gone.
  const vApps = await Promise.all(listed.map((record) => api.get(pathOf(idBehind('vapp', record)))));
  return vApps.filter((vApp) => vApp !== undefined);
}

/** Disks' names may repeat, so only a name with the marker in it finds one again. */
export function markedName(name: string, marker: string): string {
  return `${name}-${marker.slice(-12)}`;
}

export async function prepare(api: VcdApi, { platformId: vAppId }: Subject, order: Order) {
  const { request, ...recoveryKeys } = order;
  const { on } = order;
  if (!on) return { order, recoveryKeys };

  // A task anywhere in a vApp may hold all of it.
  const isDisk = on.startsWith('urn:vcloud:disk:');
  const holder = await api.require(pathOf(isDisk ? on : (vAppId ?? on)));
  checkNotBusy(holder);
  const current = [holder, ...all(holder, 'Children/Vm')].find((entity) => attribute(entity, 'id') === on);
  if (!current) throw new Refusal('missing', `${on} is not in its vApp any more.`);
  return {
    order: { ...order, current },
    recoveryKeys: { ...recoveryKeys, known: await recentTaskIds(api, on, current) },
  };
}

export async function submit(
  api: VcdApi,
  { on, request, current }: Order,
  { marker, sendBy }: Call,
): Promise<Accepted> {
  const answer = await api.change(request({ current, marker, hrefOf: (id) => api.hrefOf(id) }), sendBy);
  return { handle: handleOf(answer), madeId: on ? undefined : attribute(answer, 'id') };
}

export async function find(api: VcdApi, call: Call): Promise<Accepted | 'not-there' | 'cannot-tell'> {
  const { on, operation, isDeletion, known } = RecoveryKeys.parse(call.recoveryKeys);
  if (!on) return (await findAll(api, call))[0] ?? 'not-there';
  const tasks = await ourNewTasks(api, on, known);
  const [only, another] = tasks.filter(
    (task) => attribute(task, 'operationName') === (operation ?? attribute(task, 'operationName')),
  );
  if (only && !another) return { handle: idBehind('task', only) };
  // The read-back tells gone from forbidden.
  if (isDeletion && !(await api.get(pathOf(on)))) return { handle: FINISHED };
  return tasks.length > 0 ? 'cannot-tell' : 'not-there';
}

export async function findAll(api: VcdApi, { makes, marker }: Call): Promise<Made[]> {
  const name = makes?.name ?? '';
  const made =
    makes?.kind === 'deployment'
      ? (await vAppsCalled(api, name)).filter((vApp) => textAt(vApp, 'Description') === marker)
      : await disksCalled(api, markedName(name, marker));
  return made.map((entity) => ({ handle: handleOf(entity), madeId: attribute(entity, 'id') ?? '' }));
}

async function disksCalled(api: VcdApi, name: string): Promise<Element[]> {
  const listed = await api.query('disk', { name });
  const disks = await Promise.all(listed.map((record) => api.get(pathOf(idBehind('disk', record)))));
  return disks.filter((disk) => disk !== undefined);
}
