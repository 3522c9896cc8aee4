// Small Terraform states, and things on the simulated platforms that Tenure does not manage.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from '../support/cleanup.ts';
import { tenureCommand } from '../support/cli.ts';

export const SECRET = 'hunter2-in-the-state';

/** A resource of one instance or, given a list or an object of ids, one with `count` or `for_each`. */
export function resource(type, name, ids, { dependencies = undefined, ...more } = {}) {
  const keyed =
    typeof ids === 'string'
      ? [[undefined, ids]]
      : Array.isArray(ids)
        ? [...ids.entries()]
        : Object.entries(ids);
  const instances = keyed.map(([key, id]) => ({
    index_key: key,
    attributes: { id, password: SECRET },
    dependencies,
  }));
  return { mode: 'managed', type, name, instances, ...more };
}

export const stateOf = (...resources) => ({
  version: 4,
  terraform_version: '1.11.4',
  serial: 1,
  outputs: {},
  resources,
});

export function saved(content) {
  const file = path.join(temporaryFolder(), 'state.json');
  writeFileSync(
    file,
    typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
  );
  return file;
}

/** Leaves a deployment on its platform with no record, and answers with it as it was. */
export async function unmanaged(tenure, spec) {
  const deployment = await tenure.provision(spec);
  await tenure.succeed(spec.name, { action: 'release' });
  await tenure.skip(1);
  return deployment;
}

export async function imported(tenure, request) {
  const operation = await tenure.finish(await tenure.submit('/imports', request));
  expect(operation).toMatchObject({ action: 'import', status: 'succeeded', error: null });
  return operation;
}

export const manage = (tenure, name) => tenure.api.patch(`/v1/deployments/${name}`, { management: 'full' });

/** Runs `tenure import` on a state or a list. With `--json`, what it printed is parsed. */
export async function importing(tenure, content, endpoint, ...flags) {
  const result = await tenureCommand(tenure, ['import', saved(content), '--endpoint', endpoint, ...flags]);
  return { ...result, ...(flags.includes('--json') && result.out && JSON.parse(result.out)) };
}

export const outcomesOf = (items) =>
  Object.fromEntries(items.map(({ address, outcome }) => [address, outcome]));
