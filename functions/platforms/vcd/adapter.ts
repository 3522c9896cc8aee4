import type { Adapter, Sessions, Subject } from '../../lifecycle/ports/adapter.ts';
import { accessOf } from '../access.ts';
import { callsOf } from '../call-kind.ts';
import type { Http } from '../http.ts';
import { VcdApi } from './api.ts';
import { callKinds, kindOfStored, type PlatformRequest } from './call-kinds.ts';
import { checkRequest, listEverything } from './check.ts';
import { checkup } from './checkup.ts';
import { choose } from './choose.ts';
import { discoveryOf } from './discovery.ts';
import { glance } from './glance.ts';
import { logInTo } from './login.ts';
import { observe } from './observe.ts';

/** VMware Cloud Director 10. A deployment is a vApp. */
export function vcdAdapter(http: Http, sessions: Sessions, subject: Subject): Adapter<PlatformRequest> {
  const api = new VcdApi(http, sessions);
  return {
    access: accessOf(sessions, logInTo(http), () => api.identify()),
    checkup: () => checkup(http, sessions, subject),
    glance: (most) => glance(api, most),
    discovery: discoveryOf(api, subject.placement),
    catalog: () => listEverything(api, subject),
    offers: () => Promise.resolve([]),
    check: (request, preview) => checkRequest(api, subject, request, preview),
    observe: (purpose) => observe(api, subject, purpose),
    choose: (choice) => choose(choice, subject),
    ...callsOf({ api, vAppId: subject.platformId }, callKinds, kindOfStored),
  };
}
