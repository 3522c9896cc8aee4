import { startCompany } from '../support/teams.ts';

export const smallWeb = {
  description: 'A small web server',
  teams: ['web'],
  inputs: {
    cpus: { type: 'integer', title: 'CPUs', minimum: 1, maximum: 4, default: 2 },
    dataGb: { type: 'integer', title: 'Data disk (GB)', minimum: 5, maximum: 50, default: 10 },
  },
  spec: {
    endpoint: 'vcd',
    lease: '14d',
    machines: [
      {
        name: 'web',
        image: 'Linux/ubuntu',
        cpus: '${input:cpus}',
        memoryMb: 2048,
        networks: ['lan'],
        disks: [{ name: 'data', sizeGb: '${input:dataGb}' }],
      },
    ],
  },
};

export const farm = {
  description: 'Web servers on a network of their own',
  inputs: { count: { type: 'integer', title: 'Machines', minimum: 1, maximum: 3, default: 1 } },
  spec: {
    endpoint: 'vra8',
    catalog: { item: 'Web Farm', inputs: { count: '${input:count}', tier: 'test' } },
  },
};

export const order = (inputs = {}, more = {}) => ({
  name: 'shop',
  offering: { name: 'it', inputs },
  ...more,
});

/** A company with one offering, which is called "it". `dev` is an operator of the team web. */
export async function offering(definition = smallWeb, options = {}) {
  const company = await startCompany(options);
  const { tenure, people } = company;
  const dev = people.operator;
  const saved = await tenure.api.put('/v1/offerings/it', definition);
  if (saved.status !== 200) throw new Error(saved.body.detail);
  const succeeded = async ({ body }) =>
    expect(body.id ? await tenure.finish(body) : body).toMatchObject({ status: 'succeeded' });
  return {
    ...company,
    dev,
    succeeded,
    make: async (inputs = {}, more = {}) => succeeded(await dev.post('/v1/deployments', order(inputs, more))),
    act: (action) => dev.post('/v1/deployments/shop/operations', action),
    apply: (file, query = '') => dev.put(`/v1/deployments/shop?allowRestart=true${query}`, file),
  };
}
