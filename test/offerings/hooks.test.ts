import { parse } from 'yaml';
import { hookServer } from '../hooks/support.ts';
import { read } from '../support/docs.ts';
import { synthesize } from '../support/stack/synthesized.ts';
import { viewOf } from '../support/stack/template.ts';
import { farm, offering, order, smallWeb } from './support.ts';

let deployed;
/** The step may count a team's usage only in a stack that has hooks, which the example's has not. */
function functionsWithHooks() {
  const hooks = [{ name: 'gate', on: ['before-provision'], webhook: 'https://gate.example.com' }];
  return (deployed ??= viewOf(synthesize({ ...parse(read('examples/tenure.yaml')), hooks })).functions);
}

const uncounted = { spec: { endpoint: 'vra8', catalog: { item: 'Web Farm' } } };
const onNetwork = (name) => ({ machines: [{ name: 'web', networks: [{ name, address: '10.30.0.201' }] }] });

test.each([
  ['an input within its range', farm, { inputs: { count: 2 } }, /^succeeded with 2/],
  ['an input past its range', farm, { inputs: { count: 4 } }, /with 0.*from 1 to 3/],
  ['an input that the quota has no room for', farm, { inputs: { count: 3 } }, /with 0.*over its quota/],
  ['an input that is fixed', farm, { inputs: { tier: 'live' } }, /with 0.*The offering fixes this value/],
  ['another input that adds nothing', farm, { inputs: { monitored: true } }, /^succeeded with 1/],
  ['another input that adds machines', uncounted, { inputs: { count: 30 } }, /with 0: plan-changed/],
  ['an address', smallWeb, onNetwork('lan'), /^succeeded with 1/],
  ['another network', smallWeb, onNetwork('dmz'), /with 0.*does not put web on dmz/],
])('a hook sets %s', async (_, definition, body, outcome) => {
  const hook = await hookServer(() => ({ body }));
  const { tenure, dev } = await offering(definition, {
    web: { quota: { machines: 2 } },
    config: { hooks: [{ name: 'gate', on: ['before-provision'], webhook: hook.url }] },
  });
  tenure.audit.deployedFunctions = functionsWithHooks();

  const { status, error } = await tenure.finish((await dev.post('/v1/deployments', order())).body);

  const { machines } = await tenure.deployment();
  expect(`${status} with ${machines.length}: ${error?.code} ${error?.detail}`).toMatch(outcome);
});
