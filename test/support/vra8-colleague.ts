import { accounts, catalog } from '../../simulator/vra8/seed.ts';
import { jsonApi } from './http.ts';

/** Someone who uses the simulated vRA directly, without Tenure. */
export async function vra8As(sim, account = accounts.colleague) {
  const { url } = sim.config.endpoints.vra8;
  const { refresh_token: refreshToken } = (
    await jsonApi(url).post('/csp/gateway/am/api/login?access_token', account)
  ).body;
  const { token } = (await jsonApi(url).post('/iaas/api/login', { refreshToken })).body;
  const api = jsonApi(url, { authorization: `Bearer ${token}` });
  return {
    api,
    async deploy(deploymentName, more = {}) {
      const { id, projectIds } = catalog.findLast(({ name }) => name === 'Linux Server');
      const body = { deploymentName, projectId: projectIds[0], ...more };
      return (await api.post(`/catalog/api/items/${id}/request`, body)).body[0].deploymentId;
    },
    async run(deploymentId, actionId) {
      return (await api.post(`/deployment/api/deployments/${deploymentId}/requests`, { actionId })).body;
    },
  };
}
