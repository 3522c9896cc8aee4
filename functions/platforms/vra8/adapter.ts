import { absent, type Machine } from '../../../model/observation.ts';
import type { Call } from '../../../model/records.ts';
import type { Adapter, Sessions, Subject } from '../../lifecycle/ports/adapter.ts';
import { accessOf } from '../access.ts';
import type { Http } from '../http.ts';
import { Vra8Api } from './api.ts';
import { callKind, type Order } from './call-kinds.ts';
import { listEverything } from './catalog-listing.ts';
import { checkRequest } from './check.ts';
import { discoveryOf } from './discovery.ts';
import { checkup } from './checkup.ts';
import { chooseIaas } from './iaas/choose.ts';
import { locateDisks } from './iaas/disks.ts';
import { observeIaas } from './iaas/observe.ts';
import { identify } from './identity.ts';
import { logInTo } from './login.ts';
import { projectIdOf } from './project.ts';
import { chooseTemplated } from './templated/choose.ts';
import { observeTemplated } from './templated/observe.ts';
import { listRunnable, targetOf } from './templated/offers.ts';

/**
 * vRA 8, also sold as Aria Automation and VCF Automation 9. A deployment is either made from a template and
 * changed through the deployment service, or made machine by machine through the IaaS service.
 */
export function vra8Adapter(http: Http, sessions: Sessions, subject: Subject): Adapter<Order> {
  const api = new Vra8Api(http, sessions);
  const source = subject.adapterState.source === 'machines' ? 'machines' : 'template';
  const kindOf = ({ recoveryKeys }: Call) => callKind(recoveryKeys.kind);
  const cluesOf = (call: Call) => kindOf(call).recoveryKeys.parse(call.recoveryKeys);

  async function offersOn(machine?: Machine) {
    return (await listRunnable(api, targetOf(subject, machine))).map((name) => ({
      name,
      machine: machine?.name ?? null,
    }));
  }

  return {
    access: accessOf(sessions, logInTo(http), () => identify(api)),
    checkup: () => checkup(http, sessions, subject),
    // An update applies the whole template again, whatever it changes.
    inputsToRebuild: () => ({}),
    discovery: discoveryOf(api),
    catalog: async () => listEverything(api, await projectIdOf(api, subject)),
    offers: async (machines) => (await Promise.all([undefined, ...machines].map(offersOn))).flat(),
    check: (request, preview) => checkRequest(api, subject, request, preview),

    async observe({ snapshots = false } = {}) {
      const { platformId } = subject;
      if (!platformId) return { ...absent, ...(await locateDisks(api, subject, [])) };
      return source === 'machines'
        ? observeIaas(api, platformId, subject, snapshots)
        : observeTemplated(api, platformId, subject);
    },

    choose(choice) {
      const onlyAsAnAction = choice.changes.some(({ kind }) => kind === 'run' || kind === 'renew-lease');
      return (source === 'machines' && !onlyAsAnAction ? chooseIaas : chooseTemplated)(choice, subject);
    },

    async prepare(given) {
      const { order, recoveryKeys, expects } = await callKind(given.kind).prepare(api, given);
      return { order: order as Order, recoveryKeys: { ...recoveryKeys, kind: given.kind }, expects };
    },
    submit: (order, call) => callKind(order.kind).submit(api, order, call),
    find: (call) => kindOf(call).find(api, cluesOf(call), call),
    findAll: async (call) => (await kindOf(call).findAll?.(api, cluesOf(call), call)) ?? [],
    follow: (call) => kindOf(call).follow(api, cluesOf(call), call.handle),
    stop: async (call) => kindOf(call).stop?.(api, cluesOf(call), call.handle),
    // A call that was refused before it was prepared has no clues.
    recognise: (call, seen) =>
      call.recoveryKeys.kind ? kindOf(call).recognise?.(cluesOf(call), call, seen) : undefined,
  };
}
