// Every call starts a task. What tells the kinds apart is whether there is an entity to look for that task on.
import * as z from 'zod';
import type { AdapterData, Snapshot } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { Call } from '../../../model/records/call.ts';
import type { Made, Progress } from '../../lifecycle/ports/adapter.ts';
import type { CallKind, RequestIn } from '../call-kind.ts';
import { seesEverything } from './absence.ts';
import type { Change, VcdApi } from './api.ts';
import { idBehind, idOf, machinesIn, pathOf } from './ids.ts';
import { Slot } from './machine.ts';
import { disksCalled, markedName, vAppsCalled } from './names.ts';
import { checkHoldsOneSnapshot } from './snapshots.ts';
import { checkNotBusy, FINISHED, handleOf, ourNewTasks, progressOf, recentTaskIds } from './tasks.ts';
import { attribute, type Element, textAt } from './xml.ts';

interface Scope {
  api: VcdApi;
  vAppId?: string;
}

const task = {
  async follow({ api }: Scope, _: unknown, handle: string): Promise<Progress> {
    if (handle === FINISHED) return { state: 'succeeded' };
    const found = await api.get(pathOf(handle));
    return found ? progressOf(api.name, found) : { state: 'unseen' };
  },

  // This only asks. The task may finish all the same.
  async stop({ api }: Scope, _: unknown, handle: string): Promise<void> {
    if (handle !== FINISHED) await api.change({ method: 'POST', path: `${pathOf(handle)}/action/cancel` });
  },
};

export interface Creation {
  build: (context: { marker: string }) => Change;
}

async function findMade(api: VcdApi, { makes, marker }: Call): Promise<Made[]> {
  const name = makes?.name ?? '';
  const made =
    makes?.kind === 'deployment'
      ? (await vAppsCalled(api, name)).filter((vApp) => textAt(vApp, 'Description') === marker)
      : await disksCalled(api, markedName(name, marker));
  return made.map((entity) => ({ handle: handleOf(entity), madeId: idOf(entity) }));
}

/** Makes a vApp or an independent disk. Its name and its marker find it again, so it stores nothing. */
const creation: CallKind<Scope, Creation, AdapterData> = {
  ...task,
  recoveryKeys: z.object({}),
  prepare: (_, request) => Promise.resolve({ request, recoveryKeys: {} }),

  async submit({ api }, { build }, { marker, sendBy }) {
    const answer = await api.change(build({ marker }), sendBy);
    return { handle: handleOf(answer), madeId: answer && idOf(answer) };
  },

  find: async ({ api }, _, call) => (await findMade(api, call))[0] ?? 'not-there',
  findAll: ({ api }, _, call) => findMade(api, call),
};

const ChangeKeys = z.object({
  /** The entity that its task will belong to. */
  on: z.string(),
  /** What the task's operationName will be, where that is known. */
  operation: z.string().optional(),
  isDeletion: z.boolean().optional(),
  /** The tasks that were there before. */
  known: z.array(z.string()),
  /** Where a new internal disk goes, which is all that tells it from the others. */
  slot: Slot.optional(),
  /** The snapshot that a new one replaces. */
  replaces: z.string().optional(),
  /** The snapshots that a new one joins. */
  earlier: z.array(z.string()).optional(),
});

type ChangeKeys = z.infer<typeof ChangeKeys>;

export interface EntityChange extends Omit<ChangeKeys, 'known'> {
  /** Makes `current` that section of the entity. */
  section?: string;
  assumesOneSnapshot?: boolean;
  /**
   * `current` is the entity as it was just read. A PUT replaces all, so it has to carry what stays. It answers
   * nothing if there turns out to be nothing to send.
   */
  build: (context: {
    current: Element;
    marker: string;
    hrefOf: (id: string) => string;
  }) => Change | undefined;
}

/** Changes or deletes what exists. */
const change: CallKind<Scope, EntityChange, ChangeKeys, EntityChange & { current: Element }> = {
  ...task,
  recoveryKeys: ChangeKeys,

  async prepare({ api, vAppId }, request) {
    const { on, section, assumesOneSnapshot } = request;
    if (assumesOneSnapshot) await checkHoldsOneSnapshot(api);
    // A task anywhere in a vApp may hold all of it.
    const isDisk = on.startsWith('urn:vcloud:disk:');
    const holder = await api.require(pathOf(isDisk ? on : (vAppId ?? on)));
    checkNotBusy(holder);
    const entity = [holder, ...machinesIn(holder)].find((each) => idOf(each) === on);
    if (!entity) throw new Refusal('missing', `${on} is not in its vApp any more.`);
    const known = await recentTaskIds(api, on, entity);
    const current = section ? await api.require(`${pathOf(on)}/${section}/`) : entity;
    return { request: { ...request, current }, recoveryKeys: ChangeKeys.parse({ ...request, known }) };
  },

  async submit({ api }, { build, current }, { marker, sendBy }) {
    const sent = build({ current, marker, hrefOf: (id) => api.hrefOf(id) });
    return { handle: handleOf(sent && (await api.change(sent, sendBy))) };
  },

  async find({ api }, { on, operation, isDeletion, known }) {
    const tasks = await ourNewTasks(api, on, known);
    const [only, another] = tasks.filter(
      (each) => operation === undefined || attribute(each, 'operationName') === operation,
    );
    if (only && !another) return { handle: idBehind('task', only) };
    // The read-back tells gone from forbidden, but it would take this for proof that a hidden vApp is gone.
    if (isDeletion && !(await api.get(pathOf(on))))
      return (await seesEverything(api)) ? { handle: FINISHED } : 'cannot-tell';
    return tasks.length > 0 ? 'cannot-tell' : 'not-there';
  },

  // vCD does not say which internal disk or snapshot a task made.
  recognise({ on, slot, replaces, earlier }, { makes }, { machines }) {
    const machine = machines.find(({ platformId }) => platformId === on);
    const isNew = ({ name, platformId }: Snapshot) =>
      earlier ? name === makes?.name && !earlier.includes(platformId) : platformId !== replaces;
    if (makes?.kind !== 'disk') return machine?.snapshots?.find(isNew)?.platformId;
    const isInSlot = (adapterState: AdapterData = {}) =>
      slot && Object.entries(slot).every(([name, value]) => adapterState[name] === value);
    return machine?.disks.find(({ independent, adapterState }) => !independent && isInSlot(adapterState))
      ?.platformId;
  },
};

export const callKinds = { creation, change };
export type PlatformRequest = RequestIn<typeof callKinds>;

export const kindOfStored = (keys: AdapterData) => ('on' in keys ? 'change' : 'creation');
