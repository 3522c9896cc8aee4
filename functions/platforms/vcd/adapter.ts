import type { Observation } from '../../../model/observation.ts';
import type { Call } from '../../../model/records.ts';
import type { Adapter, Sessions, Subject } from '../../lifecycle/ports/adapter.ts';
import { accessOf } from '../access.ts';
import type { Http } from '../http.ts';
import { VcdApi } from './api.ts';
import { RecoveryKeys, find, findAll, type Order, prepare, submit } from './calls.ts';
import { checkRequest, listEverything } from './check.ts';
import { checkup } from './checkup.ts';
import { choose } from './choose.ts';
import { discoveryOf } from './discovery.ts';
import { pathOf } from './ids.ts';
import { logInTo } from './login.ts';
import { observe } from './observe.ts';
import { FINISHED, progressOf } from './tasks.ts';

/** VMware Cloud Director 10. A deployment is a vApp. */
export function vcdAdapter(http: Http, sessions: Sessions, subject: Subject): Adapter<Order> {
  const api = new VcdApi(http, sessions);
  return {
    access: accessOf(sessions, logInTo(http), () => api.identify()),
    checkup: () => checkup(http, sessions, subject),
    discovery: discoveryOf(api),
    catalog: () => listEverything(api, subject),
    offers: () => Promise.resolve([]),
    check: (request, preview) => checkRequest(api, subject, request, preview),
    observe: () => observe(api, subject),
    choose: (choice) => choose(choice, subject),
    prepare: (order) => prepare(api, subject, order),
    submit: (order, call) => submit(api, order, call),
    find: (call) => find(api, call),
    findAll: (call) => findAll(api, call),

    async follow({ handle }) {
      if (handle === FINISHED) return { state: 'succeeded' };
      const task = await api.get(pathOf(handle));
      return task ? progressOf(api.name, task) : { state: 'unseen' };
    },

    // This only asks. The task may finish all the same.
    async stop({ handle }) {
      if (handle !== FINISHED) await api.change({ method: 'POST', path: `${pathOf(handle)}/action/cancel` });
    },

    recognise,
  };
}

/** Neither an internal disk nor a snapshot has a name on vCD. */
function recognise({ recoveryKeys, makes }: Call, { machines }: Observation): string | undefined {
  const { on, slot, replaces } = RecoveryKeys.parse(recoveryKeys);
  const machine = machines.find(({ platformId }) => platformId === on);
  if (makes?.kind !== 'disk')
    return machine?.snapshots?.find(({ platformId }) => platformId !== replaces)?.platformId;
  const isInSlot = (adapterState: Record<string, unknown> = {}) =>
    slot && Object.entries(slot).every(([name, value]) => adapterState[name] === value);
  return machine?.disks.find(({ independent, adapterState }) => !independent && isInSlot(adapterState))
    ?.platformId;
}
