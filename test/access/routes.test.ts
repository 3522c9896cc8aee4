import { routes } from '../../functions/handlers/api/routes.ts';
import { smallWeb } from '../offerings/support.ts';
import { startCompany } from '../support/teams.ts';
import { builtFrom } from '../support/tenure.ts';
import { receiver } from '../support/timekeeping.ts';

const members = ['viewer', 'operator', 'approver', 'admin'];
const outsiders = ['neighbour', 'nobody'];
const everyone = [...members, ...outsiders];
const operators = ['operator', 'admin'];
const approvers = ['approver', 'admin'];

const spec = builtFrom(['db'], { name: 'webshop', team: 'web' });
const rollout = {
  select: { names: ['webshop'] },
  steps: [{ action: 'refresh' }],
  batchSize: 1,
  startAt: '2031-01-01',
  reason: 'web',
};
const schedule = { timeZone: 'UTC', rules: [{ days: 'mon-fri', stop: '19:00' }] };

/** To outsiders, what the team has is not there. Members without the role are forbidden. */
const ofTheTeam = (allowed, body = undefined) => ({ allowed, body, outsidersGet: 404 });
const only = (allowed, body = undefined) => ({ allowed, body, outsidersGet: 403 });
/** Anyone may ask, and only members are told of anything. */
const filtered = { allowed: everyone, isFiltered: true };

const rules = {
  'GET /deployments': filtered,
  'POST /deployments': only(operators, { ...spec, name: 'another' }),
  'GET /deployments/{name}': ofTheTeam(members),
  'PUT /deployments/{name}': ofTheTeam(operators, spec),
  'PATCH /deployments/{name}': ofTheTeam(operators, { tags: { a: 'b' } }),
  'DELETE /deployments/{name}': ofTheTeam(operators),
  'POST /deployments/{name}/operations': ofTheTeam(operators, { action: 'refresh' }),
  'GET /deployments/{name}/spec': ofTheTeam(operators),
  'GET /deployments/{name}/offers': ofTheTeam(members),
  'GET /deployments/{name}/events': ofTheTeam(members),
  'GET /deployments/{name}/operations': ofTheTeam(members),
  'POST /deployments/{name}/hook-skips': only(['admin'], { hook: 'ipam', reason: 'web' }),
  'GET /hooks': only(['admin']),
  'GET /operations': filtered,
  'GET /operations/{id}': ofTheTeam(members),
  'POST /operations/{id}/cancel': ofTheTeam(operators),
  'POST /operations/{id}/retry': ofTheTeam(operators),
  'POST /operations/{id}/approve': ofTheTeam(approvers),
  'POST /operations/{id}/reject': ofTheTeam(approvers),
  'POST /operations/{id}/resolve': only(['admin'], { outcome: 'not-made' }),
  'POST /rollouts': { allowed: operators, body: rollout, outsidersGet: 400 },
  'GET /rollouts': filtered,
  'GET /rollouts/{id}': ofTheTeam(members),
  'POST /rollouts/{id}/cancel': ofTheTeam(operators),
  'POST /rollouts/{id}/resume': ofTheTeam(operators),
  'GET /summary': filtered,
  'GET /reports/usage': filtered,
  'GET /reports/waste': filtered,
  'GET /disks': filtered,
  'GET /snapshots': filtered,
  'DELETE /disks/{id}': ofTheTeam(operators),
  'GET /endpoints': filtered,
  'GET /endpoints/{name}/catalog': ofTheTeam(members),
  'GET /endpoints/{name}/unmanaged': only(['admin']),
  'GET /endpoints/{name}/whereabouts': only(['admin']),
  'GET /check': only(['admin']),
  'GET /endpoints/{name}/check': only(['admin']),
  'GET /endpoints/{name}/survey': only(['admin']),
  'GET /endpoints/{name}/reading': only(['admin']),
  'POST /imports': only(['admin']),
  'GET /offerings': filtered,
  'GET /offerings/{name}': ofTheTeam(members),
  'PUT /offerings/{name}': only(['admin'], smallWeb),
  'DELETE /offerings/{name}': only(['admin']),
  'GET /schedules': filtered,
  'GET /schedules/{name}': ofTheTeam(members),
  'PUT /schedules/{name}': { allowed: operators, body: schedule, outsidersGet: 409 },
  'DELETE /schedules/{name}': ofTheTeam(operators),
  'GET /schedules/{name}/preview': ofTheTeam(members),
  'POST /schedule-previews': { allowed: everyone, body: schedule },
  'GET /pause': filtered,
  'POST /pause': only(['admin'], { team: 'web' }),
  'POST /resume': only(['admin'], { team: 'data' }),
  'GET /channels': only(['admin']),
  'POST /channel-tests': only(['admin']),
  'GET /channel-tests/{id}': only(['admin']),
  'GET /openapi.json': { allowed: everyone },
  'GET /me': filtered,
  'GET /teams/{name}': ofTheTeam(members),
};

test('every route has a rule here', () => {
  expect(routes.map(({ method, path }) => `${method} ${path}`).sort()).toEqual(Object.keys(rules).sort());
});

test('every route lets in the roles that it should, and tells outsiders nothing', async () => {
  const { tenure, people } = await startCompany({
    web: { approvals: ['destroy', 'provision'], notify: [{ webhook: (await receiver()).url, events: [] }] },
    data: { endpoints: ['vcd'] },
  });
  const provision = await tenure.submit('/deployments', spec);
  await people.approver.post(`/v1/operations/${provision.id}/approve`);
  await tenure.finish(provision);
  await tenure.succeed('webshop', { action: 'add-disk', name: 'data', sizeGb: 1 });
  await tenure.succeed('webshop', { action: 'detach-disk', disk: 'data' });
  await tenure.succeed('webshop', { action: 'snapshot' });
  await people.operator.put('/v1/schedules/webhours', schedule);
  await tenure.api.put('/v1/offerings/webserver', smallWeb);
  await tenure.api.post('/v1/pause', { team: 'web' });
  const [disk] = await tenure.keptDisks();
  const names = {
    deployments: 'webshop',
    operations: provision.id,
    disks: disk.id,
    endpoints: 'vra8',
    offerings: 'webserver',
    schedules: 'webhours',
    teams: 'web',
    rollouts: (await tenure.submit('/rollouts', rollout)).id,
    'channel-tests': (await tenure.api.post('/v1/channel-tests')).body.id,
  };

  const [found, expected] = [{}, {}];
  for (const [route, { allowed, body, outsidersGet, isFiltered }] of Object.entries(rules)) {
    const [method, template] = route.split(' ');
    const query = route === 'DELETE /schedules/{name}' ? '?dryRun=true' : '';
    const path = `/v1${template.replace(/\{\w+\}/, names[template.split('/')[1]])}${query}`;
    for (const person of everyone) {
      const { status, body: answer } = await people[person][method.toLowerCase()](path, body);
      const isOutsider = outsiders.includes(person);
      // With the right, the request may still be incomplete, or not fit the state of things.
      const isLetIn = status < 300 || ['wrong-state', 'name-taken', 'invalid-input'].includes(answer.code);
      const key = `${route} as ${person}`;
      found[key] = allowed.includes(person) && isLetIn ? 'let in' : status;
      expected[key] = allowed.includes(person) ? 'let in' : isOutsider ? outsidersGet : 403;
      if (!isFiltered) continue;
      found[`${key} shows it`] = /web|vra8/.test(JSON.stringify(answer));
      expected[`${key} shows it`] = !isOutsider;
    }
  }

  expect(found).toEqual(expected);
});
