import { Validator } from '@seriousme/openapi-schema-validator';
import addFormats from 'ajv-formats';
import Ajv from 'ajv/dist/2020.js';
import { examples } from '../../functions/handlers/api/openapi/examples.ts';
import { routes } from '../../functions/handlers/api/routes.ts';
import { schemas } from '../../functions/handlers/api/schemas.ts';
import { farm } from '../offerings/support.ts';
import { documents } from '../support/docs.ts';
import { linuxServer, startTenure, vApp } from '../support/tenure.ts';
import { receiver } from '../support/timekeeping.ts';

function checkerOf(document) {
  const ajv = addFormats(new Ajv({ strict: false, allErrors: true })).addSchema(document, 'api');
  return (value, ...place) => {
    const pointer = ['paths', ...place, 'content', 'application/json', 'schema'].map((part) =>
      encodeURIComponent(String(part).replaceAll('/', '~1')),
    );
    const check = ajv.getSchema(`api#/${pointer.join('/')}`);
    return check(value) ? [] : check.errors;
  };
}

test('the document is valid OpenAPI 3.1, and true of what each route reads and answers', async () => {
  const tenure = await startTenure({ config: { notify: [{ webhook: (await receiver()).url, events: [] }] } });
  const { body: document } = await tenure.api.get('/v1/openapi.json');
  const validator = new Validator();
  expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
  expect(validator.version).toBe('3.1');
  const described = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  const served = [
    ...routes.map(({ method, path }) => `${method} /v1${path}`),
    'GET /v1/sign-in',
    'POST /v1/callbacks/{name}',
  ];
  expect(described.sort()).toEqual(served.sort());

  const flawsIn = checkerOf(document);
  expect(flawsIn(linuxServer(), '/v1/deployments', 'post', 'requestBody')).toEqual([]);
  expect(
    flawsIn({ name: 'no spaces', endpoint: 'vra8' }, '/v1/deployments', 'post', 'requestBody'),
  ).toHaveLength(1);

  const provision = await tenure.finish(await tenure.submit('/deployments', linuxServer()));
  const { platformId } = await tenure.deployment();
  await tenure.api.put('/v1/schedules/shop', { timeZone: 'UTC', rules: [{ days: 'daily', stop: '19:00' }] });
  await tenure.api.put('/v1/offerings/shop', farm);
  const names = { endpoints: 'vra8', teams: 'default', operations: provision.id };
  const rollout = { select: { names: ['shop'] }, steps: [{ action: 'refresh' }], batchSize: 1 };
  names.rollouts = (await tenure.submit('/rollouts', rollout)).id;
  names.tests = (await tenure.api.post('/v1/channel-tests')).body.id;

  for (const [path, { get }] of Object.entries(document.paths).filter(
    ([, { get }]) => get && !get.security,
  )) {
    const address = path.replace(/(\w+)\/\{\w+\}/, (_, kind) => `${kind}/${names[kind] ?? 'shop'}`);
    const query = get.parameters.filter((parameter) => parameter.in === 'query');
    const { status, body } = await tenure.api.get(
      address + (query.some(({ required }) => required) ? `?platformId=${platformId}` : ''),
    );
    expect([path, status, flawsIn(body, path, 'get', 'responses', 200)]).toEqual([path, 200, []]);

    // A route names the parameters that it knows when it refuses another.
    const { detail = '' } = (await tenure.api.get(`${address}?zzzzzzzz=1`)).body;
    const known = /The fields here are (.+)\./.exec(detail)?.[1].split(', ') ?? [];
    expect([path, query.map(({ name }) => name).sort()]).toEqual([path, known.sort()]);
  }
});

test('the document takes every form that the docs show', async () => {
  const tenure = await startTenure();
  const flawsIn = checkerOf((await tenure.api.get('/v1/openapi.json')).body);
  const shown = documents.map(([, document]) => document);
  const specs = [
    // The command line reads a template's file, and sends what it holds.
    ...shown.filter(({ endpoint, template }) => endpoint && !template?.file),
    ...['14d', 'never', null, { term: '2w', grace: '1d' }].map((lease) => linuxServer('shop', { lease })),
    vApp([{ name: 'web', power: false, networks: ['lan', { name: 'dmz' }] }], {
      tags: { wave: 1, live: true },
    }),
  ];
  const schedules = [
    ...shown.filter(({ timeZone }) => timeZone),
    { timeZone: 'UTC', rules: [{ days: ['sat', 'sun'], start: '7:00', stop: '24:00' }] },
  ];

  for (const spec of specs)
    expect([spec, flawsIn(spec, '/v1/deployments', 'post', 'requestBody')]).toEqual([spec, []]);
  for (const schedule of schedules)
    expect([schedule, flawsIn(schedule, '/v1/schedules/{name}', 'put', 'requestBody')]).toEqual([
      schedule,
      [],
    ]);
});

test.each(Object.entries(examples))('the examples of %s are what the API takes', (name, values) => {
  expect(values.flatMap((value) => schemas[name].safeParse(value).error?.issues ?? [])).toEqual([]);
});

test('a wrong method gets 405 with the right ones, and a wrong address 404', async () => {
  const { api } = await startTenure();

  const { status, headers, body } = await api.post('/v1/deployments/shop', {});

  expect([status, body.code, headers.get('allow')]).toEqual([
    405,
    'method-not-allowed',
    'GET, PUT, PATCH, DELETE',
  ]);
  expect((await api.delete('/v1/sign-in')).headers.get('allow')).toBe('GET');
  expect((await api.post('/v1/deployments/shop/nothing', {})).status).toBe(404);
});
