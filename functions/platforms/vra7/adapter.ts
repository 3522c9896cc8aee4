import type { Call } from '../../../model/records.ts';
import { Refusal } from '../../../model/problem.ts';
import type { Adapter, Sessions, Subject } from '../../lifecycle/ports/adapter.ts';
import { accessOf } from '../access.ts';
import type { Http } from '../http.ts';
import { Vra7Api } from './api.ts';
import { describeCatalog, followItem, madeByAll, prepareItem } from './catalog.ts';
import { checkRequest } from './check.ts';
import { checkup } from './checkup.ts';
import { chooseCalls, type Wish } from './choose.ts';
import {
  ActionClues,
  followAction,
  prepareAction,
  recogniseAddition,
  UNTRACEABLE,
  wasDestroyed,
} from './day2.ts';
import { discoveryOf } from './discovery.ts';
import { groupOf } from './groups.ts';
import { identify } from './identity.ts';
import { logInTo } from './login.ts';
import { observe } from './observe.ts';
import { fileRequest, type Filing, findRequests } from './requests.ts';
import { checkIdle } from './resources.ts';
import { listRunnable, prepareRun } from './run.ts';
import { inputsToRebuild } from './scaling.ts';

/** A catalog request has none. */
const actionCluesOf = ({ recoveryKeys }: Call) => ActionClues.safeParse(recoveryKeys).data;

/**
 * vRealize Automation 7.0 to 7.6. Every change goes the same way: get a template, fill it in, post it back with
 * our marker, and follow the request. So `prepare` turns each kind of wish into a filing, and the rest is shared.
 */
export function vra7Adapter(http: Http, sessions: Sessions, subject: Subject): Adapter<Wish | Filing> {
  const api = new Vra7Api(http, sessions);
  const { platformId = '' } = subject;

  return {
    access: accessOf(sessions, logInTo(http), () => identify(api)),
    checkup: () => checkup(http, sessions, subject),
    inputsToRebuild,
    discovery: discoveryOf(api),
    catalog: async () => describeCatalog(api, await groupOf(api, subject)),
    offers: async (machines) =>
      (
        await Promise.all([undefined, ...machines].map((machine) => listRunnable(api, platformId, machine)))
      ).flat(),
    check: (request, preview) => checkRequest(api, subject, request, preview),
    observe: (purpose) => observe(api, subject, purpose),
    choose: (choice) => chooseCalls(choice, subject),

    prepare(order) {
      if (order.kind === 'filing') throw new Error('This call was prepared before.');
      if (order.kind === 'item') return prepareItem(api, order);
      return order.kind === 'run' ? prepareRun(api, order) : prepareAction(api, order);
    },

    async submit(order, call) {
      if (order.kind !== 'filing') throw new Error('This call was not prepared.');
      try {
        return { handle: await fileRequest(api, order, call) };
      } catch (error) {
        // No code tells a bad request from one that someone else's got in just ahead of.
        if (error instanceof Refusal && order.deploymentId) await checkIdle(api, order.deploymentId);
        throw error;
      }
    },

    async find(call) {
      const [handle] = await findRequests(api, call.marker, String(call.recoveryKeys.filter));
      if (handle) return { handle };
      const recoveryKeys = actionCluesOf(call);
      return recoveryKeys && (await wasDestroyed(api, recoveryKeys)) ? { handle: UNTRACEABLE } : 'not-there';
    },

    findAll: async ({ marker, recoveryKeys }) =>
      madeByAll(api, await findRequests(api, marker, String(recoveryKeys.filter))),

    follow(call) {
      const recoveryKeys = actionCluesOf(call);
      return recoveryKeys ? followAction(api, recoveryKeys, call.handle) : followItem(api, call.handle);
    },

    // No REST call is known to cancel a request.
    stop: () => Promise.resolve(),

    recognise(call, seen) {
      const recoveryKeys = actionCluesOf(call);
      return recoveryKeys && recogniseAddition(recoveryKeys, call, seen);
    },
  };
}
