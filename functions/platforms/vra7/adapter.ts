import type { Adapter, Sessions, Subject } from '../../lifecycle/ports/adapter.ts';
import { accessOf } from '../access.ts';
import { callsOf } from '../call-kind.ts';
import type { Http } from '../http.ts';
import { Vra7Api } from './api.ts';
import { callKinds, kindOfStored, type PlatformRequest } from './call-kinds.ts';
import { describeCatalog } from './catalog.ts';
import { checkRequest } from './check.ts';
import { checkup } from './checkup.ts';
import { chooseCalls } from './choose.ts';
import { discoveryOf } from './discovery.ts';
import { groupOf } from './groups.ts';
import { identify } from './identity.ts';
import { logInTo } from './login.ts';
import { observe } from './observe.ts';
import { listRunnable } from './run.ts';
import { inputsToRebuild } from './scaling.ts';

/** vRealize Automation 7.0 to 7.6. */
export function vra7Adapter(http: Http, sessions: Sessions, subject: Subject): Adapter<PlatformRequest> {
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
    ...callsOf(api, callKinds, kindOfStored),
  };
}
