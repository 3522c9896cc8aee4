// People ask for changes, through the API or from the Step Functions console.
import { workflowOf } from '../../../model/workflow.ts';
import { actions } from '../actions.ts';
import { lookAtPlan } from './plans.ts';
import { DEVELOPER, TEMPLATED_TEAM } from './teams.ts';

const CONSOLE_SHARE = 0.15;

/** A careful client: when it gets no answer it asks again, with the same key. */
export async function post(path, body, key, { clock, cloud }) {
  const user = body.action === 'update-inputs' || body.team === TEMPLATED_TEAM ? DEVELOPER : undefined;
  for (let attempt = 0; attempt < 8; attempt++) {
    const answer = await cloud.request('POST', path, body, { 'idempotency-key': key }, user);
    if (answer && answer.status < 500) return answer.body.detail ?? 'accepted';
    await clock.sleep(3000);
  }
  return 'no answer';
}

async function startFromConsole(action, input, key, { clock, cloud }) {
  const execution = cloud.executions.start(workflowOf(action), `console-${key}`, input);
  await clock.sleep(2000);
  return `started from the console${execution.cause ? `: ${execution.cause}` : ''}`;
}

async function provision({ name, spec, fromConsole }, stage) {
  const key = stage.ledger.noteAsked(name, { action: 'provision', spec });
  let answer = fromConsole && (await startFromConsole('provision', spec, key, stage));
  // An execution gives up if the platform does not answer its first reads, and a history needs its deployments.
  if (!answer || answer.includes(':')) answer = await post('/deployments', spec, key, stage);
  stage.note(`${name}: asked to provision: ${answer}`);
}

/** Few disks are kept early in a history, so whoever wants one looks a few times. */
async function awaitKeptDisk(endpoint, { clock, cloud }) {
  for (let look = 0; look < 4; look++) {
    const kept = (await cloud.request('GET', '/disks'))?.body.items?.find(
      (disk) => disk.endpoint === endpoint,
    );
    if (kept) return kept;
    await clock.sleep(30_000);
  }
  return undefined;
}

async function ask({ name, request, fromConsole }, stage) {
  const { chance, ledger, note } = stage;
  const body = { ...request };
  let diskName = body.disk;
  if (body.action === 'attach-disk') {
    const kept = await awaitKeptDisk(ledger.specs.get(name)?.endpoint, stage);
    if (!kept) return;
    [body.disk, diskName] = [kept.id, kept.name];
  }
  const mayLose = !fromConsole && /^(destroy|remove-|revert-|delete-)/.test(body.action);
  const plan =
    mayLose &&
    (ledger.isWindingUp || chance.happens(0.6)) &&
    (await lookAtPlan(`/deployments/${name}/operations`, body, stage));
  if (plan) body.planId = plan.planId;
  const key = ledger.noteAsked(name, { ...body, diskName, shown: plan?.losses });
  const answer = await (fromConsole
    ? startFromConsole(body.action, { deployment: name, ...body, reason: key }, key, stage)
    : post(`/deployments/${name}/operations`, { ...body, reason: key }, key, stage));
  note(`${name}: asked ${JSON.stringify(body)}: ${answer}`);
}

async function deleteKeptDisk(_, { chance, cloud, ledger, note }) {
  const disk = chance.pick((await cloud.request('GET', '/disks'))?.body.items ?? []);
  if (!disk) return;
  ledger.doomedDisks.add(disk.name);
  ledger.doomedKeptDisks.add(disk.platformId);
  note(`Asked to delete the kept disk ${disk.name}.`);
  await cloud.request('DELETE', `/disks/${disk.id}`);
}

export const askingSteps = {
  provision: { weight: 0, isAwaited: true, play: provision },
  ask: {
    weight: 40,
    draw(draft) {
      const { chance, deployment } = draft;
      const action = chance.weighted(
        Object.fromEntries(deployment.actions.map((key) => [key, actions[key]])),
      );
      const fields = actions[action].draw({ ...draft, on: { machines: [chance.pick(deployment.machines)] } });
      const fromConsole = chance.happens(CONSOLE_SHARE);
      return fields && { request: { action, ...fields }, fromConsole };
    },
    destroying: (chance) => ({ request: { action: 'destroy' }, fromConsole: chance.happens(CONSOLE_SHARE) }),
    play: ask,
  },
  'delete-kept-disk': { play: deleteKeptDisk },
};
