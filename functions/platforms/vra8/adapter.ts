import { absent, type Machine } from '../../../model/observation.ts';
import type { Adapter, Sessions, Subject } from '../../lifecycle/ports/adapter.ts';
import { accessOf } from '../access.ts';
import { callsOf } from '../call-kind.ts';
import type { Http } from '../http.ts';
import { Vra8Api } from './api.ts';
import { callKinds, type PlatformRequest } from './call-kinds.ts';
import { listEverything } from './catalog-listing.ts';
import { checkRequest } from './check.ts';
import { discoveryOf } from './discovery.ts';
import { glance } from './glance.ts';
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
export function vra8Adapter(http: Http, sessions: Sessions, subject: Subject): Adapter<PlatformRequest> {
  const api = new Vra8Api(http, sessions);
  const source = subject.adapterState.source === 'machines' ? 'machines' : 'template';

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
    glance: (most) => glance(api, most),
    discovery: discoveryOf(api),
    catalog: async () => listEverything(api, await projectIdOf(api, subject)),
    offers: async (machines) => (await Promise.all([undefined, ...machines].map(offersOn))).flat(),
    check: (request, preview) => checkRequest(api, subject, request, preview),

    async observe(purpose = {}) {
      const { platformId } = subject;
      if (!platformId) return { ...absent, ...(await locateDisks(api, subject, [])) };
      return source === 'machines'
        ? observeIaas(api, platformId, subject, purpose)
        : observeTemplated(api, platformId, subject, purpose);
    },

    choose(choice) {
      const onlyAsAnAction = choice.changes.some(({ kind }) => kind === 'run' || kind === 'renew-lease');
      return (source === 'machines' && !onlyAsAnAction ? chooseIaas : chooseTemplated)(choice, subject);
    },

    ...callsOf(api, callKinds),
  };
}
