import { simulatedPlatforms } from '../../simulator/index.ts';
import { withChanges } from '../../simulator/settings.ts';
import { World } from '../../simulator/world.ts';
import { Chance } from './chance.ts';
import { Cloud } from './cloud.ts';
import { Faults } from './faults.ts';
import { OPERATIONS } from './history.ts';
import { Promises } from './promises.ts';
import { VirtualClock } from './virtual-clock.ts';

const MINUTE = 60_000;
/** Just inside the endpoints' `settleSeconds`. */
const LONGEST_LAG = 2500;
const LONGEST_AFTERMATH = 6 * 60 * MINUTE;

/** Plays a history, and answers with all that happened and the promises that were broken. */
export async function play(history) {
  const clock = new VirtualClock();
  const startedAt = clock.time;
  const story = [];
  const note = (text) => story.push(`${((clock.time - startedAt) / 1000).toFixed(1).padStart(8)}s  ${text}`);
  const chance = new Chance(`play ${history.seed}`);
  const world = new World(clock.milliseconds, String(history.seed));
  const lag = () => chance.pick([0, 200, LONGEST_LAG]);
  world.settings = withChanges(world.settings, {
    taskMs: 1500,
    spread: 0.5,
    vra8: { persistentIgnored: true, readLagMs: lag(), searchLagMs: lag() },
    vcd: { queryLagMs: lag() },
  });
  const scene = {
    clock,
    chance,
    note,
    world,
    platforms: simulatedPlatforms(world),
    faults: new Faults(chance, history.faults, note),
  };
  const promises = new Promises(scene, history);
  const cloud = new Cloud(scene, promises);

  (function tickEveryMinute() {
    cloud.invoke('tick', {}).catch(() => {});
    clock.after(MINUTE, tickEveryMinute);
  })();

  let isOver = false;
  const playedSteps = [];
  const script = live(history, { ...scene, cloud, promises, playedSteps }).finally(() => (isOver = true));
  await clock.runUntil(() => isOver || promises.violations.length > 0);
  if (isOver) await script;
  // Not awaited: with the clock stopped, what is under way never ends.
  void cloud.engine.close();
  return { story, playedSteps, violations: promises.violations, operations: cloud.table.count('operation') };
}

async function live({ steps }, stage) {
  const { clock, cloud, faults, promises, world, note } = stage;
  const underWay = [];
  for (const step of steps) {
    if (!step.isEnding && cloud.table.count('operation') >= OPERATIONS) continue;
    const key = `key-${stage.playedSteps.push(step)}`;
    await clock.sleep(step.pause);
    const done = step.event ? happen(step, stage) : ask(step, key, stage);
    // People wait to hear that their deployment exists. After that they do not wait for each other.
    if (step.provision) await done;
    underWay.push(done);
  }
  await Promise.all(underWay);

  await clock.sleep(2 * MINUTE);
  faults.stop();
  note('The faults stop.');
  if (!(await comeToRest(stage))) return;
  // Tasks that a cancelled operation left running have to end too.
  do {
    await clock.sleep(MINUTE);
    world.catchUp();
  } while (world.journal.tasks.some(({ endedAt }) => !endedAt));
  for (const { name } of cloud.table
    .records('deployment')
    .filter(({ gone, keptDisk }) => !gone && !keptDisk)) {
    await cloud.request('POST', `/deployments/${name}/operations`, { action: 'refresh' });
  }
  if (await comeToRest(stage)) promises.checkAtRest(cloud);
}

async function comeToRest({ clock, cloud: { table }, promises }) {
  const busy = () => [
    ...table.records('operation').filter(({ outcome }) => !outcome),
    ...table
      .records('deployment')
      .filter(
        ({ queue, ended, unsent, transfers }) => [...queue, ...ended, ...unsent, ...transfers].length > 0,
      ),
  ];
  for (const deadline = clock.time + LONGEST_AFTERMATH; clock.time < deadline;) {
    await clock.sleep(2 * MINUTE);
    if (busy().length === 0) return true;
  }
  const { name, run, calls } = busy().at(-1);
  promises.broken(
    'every operation ends',
    JSON.stringify({ name, obstacle: run?.obstacle, call: calls?.at(-1) }),
  );
  return false;
}

/** A careful client: when it gets no answer it asks again, with the same key. */
async function ask({ provision, name = provision.name, ask: action }, key, { clock, cloud, promises, note }) {
  const body = provision ?? { ...action };
  let diskName = body.disk;
  if (body.action === 'attach-disk') {
    const kept = (await cloud.request('GET', '/disks'))?.body.items?.[0];
    if (!kept) return;
    [body.disk, diskName] = [kept.id, kept.name];
  }
  if (body.action === 'remove-disk') promises.doomed.add(body.disk);
  if (body.action === 'destroy') promises.destroyAsked.add(name);
  const at = clock.time;
  for (let attempt = 0; attempt < 8; attempt++) {
    const answer = await cloud.request(
      'POST',
      provision ? '/deployments' : `/deployments/${name}/operations`,
      body,
      { 'idempotency-key': key },
    );
    if (answer && answer.status < 500) {
      note(
        `${name}: asked ${provision ? 'to provision' : JSON.stringify(body)}: ${answer.body.detail ?? 'accepted'}`,
      );
      if (answer.status === 202)
        promises.requests.set(answer.body.id, { action: 'provision', ...body, diskName, at });
      return;
    }
    await clock.sleep(3000);
  }
}

async function happen({ name, event }, { chance, clock, cloud, world, platforms, promises, note }) {
  if (['stop', 'time-out', 'redrive'].includes(event)) return cloud.disturb(event);
  if (event === 'cancel' || event === 'retry') {
    const isFit = ({ done, status }) => (event === 'cancel' ? !done : done && status !== 'succeeded');
    const target = (await cloud.request('GET', `/deployments/${name}/operations`))?.body.items?.find(isFit);
    const answer = target && (await cloud.request('POST', `/operations/${target.id}/${event}`));
    if (answer) note(`${name}: asked to ${event} ${target.action}: ${answer.body.detail ?? 'accepted'}`);
    const original = promises.requests.get(target?.id);
    if (event === 'retry' && answer?.status === 202 && original)
      promises.requests.set(answer.body.id, { ...original, at: clock.time });
    return;
  }
  if (event === 'delete-kept-disk') {
    const disk = (await cloud.request('GET', '/disks'))?.body.items?.[0];
    if (!disk) return;
    promises.doomed.add(disk.name);
    note(`Asked to delete the kept disk ${disk.name}.`);
    return cloud.request('DELETE', `/disks/${disk.id}`);
  }
  if (event === 'lapse') {
    const setIdleTime = (ms) =>
      (world.settings = withChanges(world.settings, {
        vra8: { tokenIdleMs: ms },
        vcd: { sessionIdleMs: ms },
      }));
    note('Tokens lapse for 10 seconds.');
    setIdleTime(1500);
    await clock.sleep(10_000);
    return setIdleTime(25 * MINUTE);
  }

  const record = promises.records.get(name);
  const machine = chance.pick(
    record?.observed?.machines.filter(({ platformId }) => platformId !== promises.bystanders.get(name)?.id) ??
      [],
  );
  // Nothing can save a disk that is attached between Tenure's last look and its delete.
  const isRisky =
    event === 'attach-disk' &&
    (record?.queue.length > 0 || record?.calls.some(({ state }) => state !== 'succeeded'));
  if (!machine || !promises.bystanders.has(name) || isRisky) return;
  promises.checkPlatform();
  const fields = { 'attach-disk': { name: `theirs-${clock.time}`, sizeGb: 1 }, busy: { ms: 45_000 } }[event];
  platforms.some((platform) => platform.outside({ id: machine.platformId, do: event, ...fields }));
  note(`${name}: someone else acts on ${machine.name}: ${event}`);
  promises.afterMeddling({ name, machineId: machine.platformId, event });
}
