import { Validator } from '@seriousme/openapi-schema-validator';
import addFormats from 'ajv-formats';
import Ajv from 'ajv/dist/2020.js';
import { routes } from '../../functions/handlers/api/routes.ts';
import { linuxServer, startTenure } from '../support/tenure.ts';

test('the document is valid OpenAPI 3.1, and true of what each route reads and answers', async () => {
  const tenure = await startTenure();
  const { body: document } = await tenure.api.get('/v1/openapi.json');
  const validator = new Validator();
  expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
  expect(validator.version).toBe('3.1');
  const described = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  const served = [...routes.map(({ method, path }) => `${method} /v1${path}`), 'GET /v1/sign-in'];
  expect(described.sort()).toEqual(served.sort());

  const ajv = addFormats(new Ajv({ strict: false, allErrors: true })).addSchema(document, 'api');
  function flawsIn(value, ...place) {
    const pointer = ['paths', ...place, 'content', 'application/json', 'schema'].map((part) =>
      encodeURIComponent(String(part).replaceAll('/', '~1')),
    );
    const check = ajv.getSchema(`api#/${pointer.join('/')}`);
    return check(value) ? [] : check.errors;
  }
  expect(flawsIn(linuxServer(), '/v1/deployments', 'post', 'requestBody')).toEqual([]);
  expect(
    flawsIn({ name: 'no spaces', endpoint: 'vra8' }, '/v1/deployments', 'post', 'requestBody'),
  ).toHaveLength(1);

  const provision = await tenure.finish(await tenure.submit('/deployments', linuxServer()));
  const { platformId } = await tenure.deployment();
  await tenure.api.put('/v1/schedules/shop', { timeZone: 'UTC', rules: [{ days: 'daily', stop: '19:00' }] });
  const names = { endpoints: 'vra8', teams: 'default', operations: provision.id };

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
    const { detail = '' } = (await tenure.api.get(`${address}?qqqqqqqq=1`)).body;
    const known = /The fields here are (.+)\./.exec(detail)?.[1].split(', ') ?? [];
    expect([path, query.map(({ name }) => name).sort()]).toEqual([path, known.sort()]);
  }
});
