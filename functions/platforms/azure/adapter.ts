import type { Adapter, Sessions, Subject } from '../../lifecycle/ports/adapter.ts';
import { callsOf } from '../call-kind.ts';
import type { Http } from '../http.ts';
import { ArmApi } from './api.ts';
import { callKinds } from './call-kinds.ts';
import { checkRequest, listSizes } from './check.ts';
import { checkup } from './checkup.ts';
import { choose } from './choose.ts';
import { deploymentIdOf } from './deploy.ts';
import { discoveryOf } from './discovery.ts';
import { azureAccess } from './identity.ts';
import { observe } from './observe.ts';
import type { PlatformRequest } from './requests.ts';

/** Azure Resource Manager. A deployment is what one ARM template made. */
export function azureAdapter(http: Http, sessions: Sessions, subject: Subject): Adapter<PlatformRequest> {
  const api = new ArmApi(http, sessions);
  return {
    access: azureAccess(api, sessions, subject),
    checkup: () => checkup(http, sessions, subject),
    discovery: discoveryOf(api, subject),
    catalog: () => listSizes(api, subject),
    offers: () => Promise.resolve([]),
    check: (request, preview) => checkRequest(api, subject, request, preview),
    observe: (purpose) => observe(api, subject, purpose),
    choose: (choice) => choose(choice, subject, () => deploymentIdOf(api, subject)),
    ...callsOf({ api, subject }, callKinds),
  };
}
