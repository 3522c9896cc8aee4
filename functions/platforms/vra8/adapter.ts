import { absent } from '../../../model/observation.ts';
import type { Call } from '../../../model/records.ts';
import type { Adapter, Sessions, Subject } from '../../lifecycle/ports/adapter.ts';
import type { Http } from '../http.ts';
import { Vra8Api } from './api.ts';
import { callKind, type Order } from './call-kinds.ts';
import { checkCatalogRequest, checkNameIsFree } from './catalog.ts';
import { chooseCalls } from './choose.ts';
import { findProjectId } from './lookup.ts';
import { observeDeployment } from './observe.ts';

/** vRA 8, also sold as Aria Automation. */
export function vra8Adapter(http: Http, sessions: Sessions, subject: Subject): Adapter<Order> {
  const api = new Vra8Api(http, sessions);
  const kindOf = ({ clues }: Call) => callKind(clues.kind);
  const cluesOf = (call: Call) => kindOf(call).clues.parse(call.clues);

  return {
    async check(request) {
      // Day-2 work never reads the catalog item, whose version may have been withdrawn.
      if (request.action !== 'provision') return {};
      const { projectId: known } = subject.note;
      const projectId = typeof known === 'string' ? known : await findProjectId(api, subject.placement);
      const checked = await checkCatalogRequest(api, request.spec.catalog, {
        id: projectId,
        name: subject.placement,
      });
      // A retry may find its own deployment under the name.
      if (!known) await checkNameIsFree(api, subject.name);
      return { ...checked, note: { projectId } };
    },
    observe: async () => (subject.platformId ? observeDeployment(api, subject.platformId, subject) : absent),
    choose: (choice) => chooseCalls(choice, subject),
    prepare: async (order) => ({ ...(await callKind(order.kind).prepare(api, order)), kind: order.kind }),
    submit: (order, call) => callKind(order.kind).submit(api, order, call),
    find: (call) => kindOf(call).find(api, cluesOf(call), call),
    follow: (call) => kindOf(call).follow(api, cluesOf(call), call.handle),
    stop: (call) => kindOf(call).stop(api, cluesOf(call), call.handle),
    recognise: (call, observation) =>
      call.clues.kind ? kindOf(call).recognise?.(cluesOf(call), call, observation) : undefined,
  };
}
