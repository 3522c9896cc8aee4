// Someone else's program, on nothing but the types that openapi-typescript makes of the document.
import createClient from 'openapi-fetch';
import type { components, paths } from './tenure.js';

type Schemas = components['schemas'];

const [baseUrl, token = ''] = process.argv.slice(2);
const client = createClient<paths>({ baseUrl, headers: { authorization: `Bearer ${token}` } });
const shop = { params: { path: { name: 'shop' } } };

async function finish(answer: { data?: Schemas['Operation'] | Schemas['Plan']; error?: Schemas['Problem'] }) {
  if (!answer.data || !('id' in answer.data)) throw new Error(answer.error?.detail);
  for (;;) {
    const { data } = await client.GET('/v1/operations/{id}', { params: { path: { id: answer.data.id } } });
    if (data?.done) break;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  const { data } = await client.GET('/v1/deployments/{name}', shop);
  console.log(data?.status, ...(data?.machines ?? []).map(({ power }) => power));
}

const machines = [{ name: 'web', image: 'Linux/ubuntu', networks: ['lan'] }];
await finish(
  await client.POST('/v1/deployments', { body: { name: 'shop', endpoint: 'vcd', lease: '14d', machines } }),
);
await finish(
  await client.POST('/v1/deployments/{name}/operations', { ...shop, body: { action: 'power-off' } }),
);
await finish(await client.DELETE('/v1/deployments/{name}', shop));

const { error } = await client.PUT('/v1/schedules/{name}', {
  params: { path: { name: 'nights' } },
  body: { timeZone: 'Mars', rules: [{ days: ['sat', 'sun'], stop: '19:00' }] },
});
console.log(error?.code);

// @ts-expect-error If the types had become loose, this error would be lost, and the compiler would say so.
export const wrong: Schemas['ActionRequest'] = { action: 'explode' };
