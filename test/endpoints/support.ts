// For scenarios in which the endpoints in the configuration change.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { serve } from '../../simulator/serve.ts';
import { afterTest, temporaryFolder } from '../support/cleanup.ts';
import { platforms } from '../support/platforms.ts';

/** Which installation an endpoint reaches does not depend on the way that a deployment is made. */
export const onePerPlatform = platforms.filter(({ name }) => name !== 'vRA 8 machines');

export const settingsOf = ({ options }, name) =>
  options.config.endpoints.find((endpoint) => endpoint.name === name);

/** Restarts Tenure with these endpoints, and no others. */
export async function configure(tenure, ...endpoints) {
  await tenure.idle();
  tenure.options.config = { ...tenure.options.config, endpoints };
  await tenure.restart();
}

/** The same settings with another address, for logging in too. */
export const at = (endpoint, url) => ({ ...endpoint, url, ...(endpoint.loginUrl && { loginUrl: url }) });

/** A second address of the installation at `url`, as a load balancer would give it. */
export async function aliasOf(url) {
  const alias = await serve(async (request) => {
    const { method, headers } = request;
    const { origin, pathname, search } = new URL(request.url);
    const body = method === 'GET' ? undefined : (await request.text()).replaceAll(origin, url);
    const sent = [...headers].filter(([name]) => !['content-length', 'connection', 'host'].includes(name));
    const answer = await fetch(url + pathname + search, { method, headers: sent, body });
    const passed = [...answer.headers]
      .filter(([name]) => !['content-length', 'transfer-encoding'].includes(name))
      .map(([name, value]) => [name, value.replaceAll(url, origin)]);
    const text = (await answer.text()).replaceAll(url, origin);
    return new Response(text || null, { status: answer.status, headers: passed });
  }, 0);
  afterTest(alias.close);
  return alias.url;
}

export function loggingInWith(endpoint, credentials) {
  const file = path.join(temporaryFolder(), 'credentials.json');
  writeFileSync(file, JSON.stringify(credentials));
  return { ...endpoint, credentials: { file } };
}

export async function recordsCheck({ api }, endpoint) {
  const { checks } = (await api.get(`/v1/endpoints/${endpoint}/check`)).body;
  return checks.find(({ name }) => name === 'records');
}
