import { path } from '../../http.ts';
import { defineCall } from '../call-kind.ts';
import {
  Baseline,
  followRequest,
  readRequest,
  requestsSince,
  stopRequest,
  takeBaseline,
} from './requests.ts';
import { Deployment, Request } from '../wire.ts';

/** Stands for a request that went with its deployment before it could be found. */
const UNTRACEABLE = 'untraceable';

/** Deletes a deployment with all that is in it. */
export const deleteDeployment = defineCall({
  recoveryKeys: Baseline,

  prepare: async (api, request: { deploymentId: string }) => ({
    request,
    recoveryKeys: await takeBaseline(api, request.deploymentId),
  }),

  async submit(api, { deploymentId }, { sendBy }) {
    const { id } = await api.change(
      { method: 'DELETE', path: path`/deployment/api/deployments/${deploymentId}`, sendBy },
      Request,
    );
    return { handle: id };
  },

  async find(api, baseline) {
    const requests = await requestsSince(api, baseline);
    if (!requests) return { handle: UNTRACEABLE };
    // It has no actionId unless it was asked for as an action.
    const deletion = requests.find(
      ({ name, actionId }) => name === 'Delete' && (actionId ?? 'Deployment.Delete') === 'Deployment.Delete',
    );
    return deletion ? { handle: deletion.id } : 'not-there';
  },

  async follow(api, { deploymentId }, requestId) {
    const request = requestId === UNTRACEABLE ? undefined : await readRequest(api, requestId);
    if (request) return followRequest(api, request);
    // A request may vanish with its deployment. The read-back then proves the absence.
    const deployment = await api.get(path`/deployment/api/deployments/${deploymentId}`, Deployment);
    return { state: deployment ? 'unseen' : 'succeeded', ...(requestId !== UNTRACEABLE && { requestId }) };
  },

  stop: (api, _, requestId) => stopRequest(api, requestId),
});
