import { readSpec } from '../../files/spec.ts';
import { routes } from '../../functions/handlers/api/routes.ts';
import { ConfigFile } from '../../model/config.ts';
import { Remedy } from '../../model/remedy.ts';
import { Hooks } from '../../model/hooks.ts';
import { RolloutRequest } from '../../model/rollout.ts';
import { Schedule } from '../../model/schedule.ts';
import { validate } from '../../model/validate.ts';
import { tenureCommand } from '../support/cli.ts';
import { blocksOf, documents, read } from '../support/docs.ts';
import { startTenure } from '../support/tenure.ts';

test.each(blocksOf('console'))('the commands in %s run', async (_, text) => {
  const tenure = await startTenure({ settings: { taskMs: 500 } });

  for (const [, line] of text.matchAll(/^\$ tenure (.*)$/gm)) {
    expect({ line, ...(await tenureCommand(tenure, line.split(' '))) }).toMatchObject({ line, code: 0 });
  }
});

test.each(documents.filter(([, document]) => document.endpoint))(
  'the spec in %s provisions',
  async (where, document) => {
    const tenure = await startTenure();
    const spec = document.template?.file ? readSpec(where).value : document;

    expect((await tenure.provision(spec)).status).toBe('ready');
  },
);

test.each(documents.filter(([, document]) => document.endpoints))(
  'the configuration in %s is valid',
  (_, config) => {
    expect(Object.keys(validate(ConfigFile, config).endpoints)).toEqual(Object.keys(config.endpoints));
  },
);

test.each(
  documents.filter(
    ([, document]) =>
      !['endpoint', 'endpoints', 'steps', 'spec', 'offering', 'hooks'].some((field) => field in document),
  ),
)('the schedule in %s is valid', (_, schedule) => {
  expect(validate(Schedule, schedule)).toEqual(schedule);
});

test.each(documents.filter(([, document]) => document.hooks))('the hooks in %s are valid', (_, { hooks }) => {
  expect(validate(Hooks, hooks)).toHaveLength(hooks.length);
});

test.each(documents.filter(([, document]) => document.steps))('the rollout in %s is valid', (_, rollout) => {
  expect(validate(RolloutRequest, rollout)).toEqual(rollout);
});

test.each(documents.filter(([, document]) => document.spec))(
  'the offering in %s provisions',
  async (_, offering) => {
    const tenure = await startTenure();
    const [[, file]] = documents.filter(([, document]) => document.offering);
    const inputs = offering.inputs.cpus && file.offering.inputs;

    expect((await tenure.api.put(`/v1/offerings/${file.offering.name}`, offering)).status).toBe(200);
    expect(await tenure.provision({ ...file, offering: { ...file.offering, inputs } })).toMatchObject({
      status: 'ready',
      failure: null,
    });
  },
);

test('the simulator takes the documented settings', async () => {
  const { sim } = await startTenure();
  const [[, settings]] = blocksOf('json').filter(([where]) =>
    where.startsWith('docs/reference/simulator.md'),
  );

  await expect(sim.set(JSON.parse(settings))).resolves.toBeUndefined();
});

test('every route and remedy is documented', () => {
  const missingFrom = (page, names) => names.filter((name) => !read(page).includes(`\`${name}\``));

  expect(
    missingFrom(
      'docs/reference/api.md',
      routes.map(({ method, path }) => `${method} ${path}`),
    ),
  ).toEqual([]);
  expect(
    missingFrom(
      'docs/reference/api.md',
      Remedy.options.map(({ shape }) => shape.kind.value),
    ),
  ).toEqual([]);
});
