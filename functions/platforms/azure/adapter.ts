import { Refusal } from '../../../model/problem.ts';
import type { Adapter, Sessions, Subject } from '../../lifecycle/ports/adapter.ts';
import type { Http } from '../http.ts';
import { ArmApi } from './api.ts';
import { checkRequest, listSizes } from './check.ts';
import { checkup } from './checkup.ts';
import { choose } from './choose.ts';
import { deploy, deploymentIdOf, findDeploy, followDeploy } from './deploy.ts';
import { discoveryOf } from './discovery.ts';
import { findWrite } from './find.ts';
import { azureAccess } from './identity.ts';
import { observe } from './observe.ts';
import { RecoveryKeys, type Order } from './orders.ts';
import { prepare } from './prepare.ts';
import { notingResize } from './sizes.ts';
import { askWhatIf, followWhatIf } from './what-if.ts';
import { followWrite, sendWrite } from './writes.ts';

/** Azure Resource Manager. A deployment is what one ARM template made. */
export function azureAdapter(http: Http, sessions: Sessions, subject: Subject): Adapter<Order> {
  const api = new ArmApi(http, sessions);
  return {
    access: azureAccess(api, sessions, subject),
    checkup: () => checkup(http, sessions, subject),
    discovery: discoveryOf(api, subject),
    catalog: () => listSizes(api, subject),
    offers: () => Promise.resolve([]),
    check: (request, preview) => checkRequest(api, subject, request, preview),
    observe: () => observe(api, subject),
    choose: (choice) => choose(choice, subject, () => deploymentIdOf(api, subject)),
    prepare: (order) => prepare(api, order),

    async submit(order, call) {
      if (order.kind === 'write') return sendWrite(api, order, call);
      if (order.kind === 'deploy') return deploy(api, order, call);
      if (order.kind === 'what-if') return askWhatIf(api, order);
      if (order.kind === 'decline') throw new Refusal('wrong-state', order.why);
      throw new Error(`An order to ${order.kind} was not prepared.`);
    },

    async find(call) {
      const recoveryKeys = RecoveryKeys.parse(call.recoveryKeys);
      if (recoveryKeys.kind === 'write') return findWrite(api, recoveryKeys, call);
      return recoveryKeys.kind === 'deploy' ? findDeploy(api, recoveryKeys, call) : 'not-there';
    },

    async follow(call) {
      const recoveryKeys = RecoveryKeys.parse(call.recoveryKeys);
      if (recoveryKeys.kind === 'write')
        return notingResize(await followWrite(api, recoveryKeys, call), recoveryKeys, subject);
      return recoveryKeys.kind === 'deploy'
        ? followDeploy(api, subject, recoveryKeys, call)
        : followWhatIf(api, call);
    },

    // Nothing but a deployment can be cancelled. What it has built stays, and is in the ledger.
    async stop(call) {
      const recoveryKeys = RecoveryKeys.parse(call.recoveryKeys);
      if (recoveryKeys.kind === 'deploy')
        await api.write({ method: 'POST', id: recoveryKeys.id, action: 'cancel' });
    },

    // Tenure names all that it makes, so every id is known beforehand.
    recognise: () => undefined,
  };
}
