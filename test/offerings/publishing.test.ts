import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { stringify } from 'yaml';
import { deploying, server } from '../support/azure.ts';
import { tenureCommand } from '../support/cli.ts';
import { startTenure } from '../support/tenure.ts';
import { offering, order, smallWeb } from './support.ts';

const withMachine = (more) => ({
  ...smallWeb,
  spec: { ...smallWeb.spec, machines: [{ ...smallWeb.spec.machines[0], ...more }] },
});
const withCpus = (more) => ({
  ...smallWeb,
  inputs: { ...smallWeb.inputs, cpus: { ...smallWeb.inputs.cpus, ...more } },
});

test('a mistake is refused when it is saved, at its field', async () => {
  const { tenure } = await offering();
  const mistakes = [
    [
      withMachine({ cpus: '${input:cpu}' }),
      'spec.machines[0].cpus',
      'There is no input "cpu". Did you mean "cpus"?',
    ],
    [withMachine({ memoryMb: 0 }), 'spec.machines[0].memoryMb', 'Must be at least 4.'],
    [withMachine({ image: 'Linux/ubunto' }), 'spec.machines[0].image', 'Linux/ubuntu'],
    [
      withMachine({ properties: { '${input:cpus}': 'x' } }),
      'spec.machines[0].properties.${input:cpus}',
      'not the name',
    ],
    [withCpus({ default: 9 }), 'inputs.cpus.default', 'Must be a whole number from 1 to 4.'],
    [withCpus({ maximun: 4 }), 'inputs.cpus', 'unknown keyword: "maximun"'],
    [
      withCpus({ definitions: { few: { maximum: 2 } }, $ref: '#/definitions/few' }),
      'inputs.cpus',
      'resolve reference',
    ],
    [
      { ...smallWeb, inputs: { cpus: { type: 'integer', $id: 'n' }, dataGb: { type: 'number', $id: 'n' } } },
      'inputs',
      'more than one schema',
    ],
    [withCpus({ minimum: 0, default: 0 }), 'spec.machines[0].cpus', 'Must be at least 1.'],
    [{ ...smallWeb, teams: ['wep'] }, 'teams[0]', 'There is no team'],
    [{ ...smallWeb, size: { cpus: 'many' } }, 'size.cpus', 'Must be a number.'],
    [{ ...smallWeb, spec: { ...smallWeb.spec, name: 'web' } }, 'spec.name', 'Leave it out.'],
    [{ ...smallWeb, spec: { ...smallWeb.spec, endpoint: 'vdc' } }, 'spec.endpoint', 'There is no endpoint'],
    [
      { ...smallWeb, spec: { endpoint: 'azure', template: deploying(server('${input:cpus}')).template } },
      'spec.template.content.resources[0].name',
      'Pass it in template.parameters.',
    ],
  ];

  for (const [definition, field, words] of mistakes) {
    const { body } = await tenure.api.put('/v1/offerings/other', definition);
    expect(body.errors?.[0]).toEqual({ path: field, message: expect.stringContaining(words) });
  }
  expect((await tenure.api.get('/v1/offerings')).body.items).toHaveLength(1);
});

test('a team sees its offerings with their sizes, and never a spec', async () => {
  const { dev, people } = await offering();

  expect((await dev.get('/v1/offerings')).body.items).toEqual([
    {
      name: 'it',
      version: 1,
      description: smallWeb.description,
      teams: ['web'],
      inputs: smallWeb.inputs,
      endpoint: 'vcd',
      lease: '14d',
      usualSize: { machines: 1, cpus: 2, memoryMb: 2048, diskGb: expect.any(Number) },
    },
  ]);
  expect((await people.neighbour.post('/v1/deployments', order())).body.detail).toBe(
    'offering.name: There is no offering "it". There are none.',
  );
  expect((await people.both.post('/v1/deployments', order({}, { team: 'data' }))).status).toBe(403);
});

test('editing or deleting it changes nothing that exists, and each change is in its history', async () => {
  const { tenure, make, act, apply, succeeded } = await offering();
  await make();

  await tenure.api.put('/v1/offerings/it', smallWeb);
  await tenure.api.put('/v1/offerings/it?dryRun=true', withCpus({ maximum: 3 }));
  await tenure.api.put('/v1/offerings/it?reason=Too+large', withCpus({ maximum: 2, default: 1 }));
  expect((await apply(order())).body).toEqual({ changes: [] });
  await tenure.api.delete('/v1/offerings/it');

  await succeeded(await apply(order({ cpus: 4 })));
  expect((await act({ action: 'resize', cpus: 5 })).status).toBe(403);
  expect((await tenure.deployment()).offering).toEqual({ name: 'it', version: 1 });
  expect((await tenure.api.put('/v1/offerings/it', smallWeb)).body.history).toMatchObject([
    { version: 1, change: 'saved' },
    { version: 2, change: 'saved', reason: 'Too large' },
    { version: 2, change: 'deleted' },
    { version: 3, change: 'saved' },
  ]);
});

test('the command line publishes one, applies a file that names it, and blames the right line', async () => {
  const tenure = await startTenure({ settings: { taskMs: 500 } });
  const folder = mkdtempSync(path.join(tmpdir(), 'offerings-'));
  const file = (name, value) => {
    writeFileSync(path.join(folder, name), stringify(value));
    return path.join(folder, name);
  };
  const run = async (...args) => Object.values(await tenureCommand(tenure, args)).join('\n');

  expect(
    await run('offering', 'set', 'it', '--file', file('it.yaml', { ...smallWeb, teams: undefined })),
  ).toContain('a whole number from 1 to 4');
  expect(await run('offering', 'list')).toContain('1 machine, 2 CPUs, 2 GB of memory');
  expect(await run('offering', 'show', 'it')).toContain('image: Linux/ubuntu');
  expect(await run('apply', file('shop.yaml', order({ cpus: 9 })))).toContain(
    'shop.yaml:5: offering.inputs.cpus: Must be a whole number from 1 to 4.',
  );
  file('shop.yaml', order({ cpus: 3 }));
  expect(await run('apply', folder)).toContain('it, version 1');
  expect(await run('offering', 'delete', 'it')).toContain('is deleted');
});
