// A fleet that its schedule starts at 07:00.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { MINUTE } from '../../test/simulation/virtual-clock.ts';
import { median, sum } from '../statistics.ts';
import { MACHINES_EACH, Site } from './site.ts';

const PERSON_ASKS_AFTER_MS = 10_000;
const PAGES_TIMED = 40;

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

function heapBytes() {
  collectGarbage();
  return process.memoryUsage().heapUsed;
}

async function processorMsOf(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** Notes when each operation takes a slot, and for how long slots are held in all. */
export function watchSlots({ account, clock }) {
  const slots = { takenAt: new Map(), heldMs: 0, most: 0 };
  let last = { held: 0, at: clock.time };
  account.onWrite = ({ sk, data }) => {
    if (sk !== 'slots') return;
    const { holders } = JSON.parse(data);
    for (const { operationId } of holders)
      if (!slots.takenAt.has(operationId)) slots.takenAt.set(operationId, clock.time);
    slots.heldMs += last.held * (clock.time - last.at);
    last = { held: holders.length, at: clock.time };
    slots.most = Math.max(slots.most, last.held);
  };
  return slots;
}

/** The most tasks that the platform ever had at once, and their time in all. */
function summarize(tasks) {
  const spans = tasks.map(({ startedAt, endedAt }) => [Date.parse(startedAt), Date.parse(endedAt)]);
  const edges = spans
    .flatMap(([start, end]) => [
      [start, 1],
      [end, -1],
    ])
    .sort(([a, up], [b, down]) => a - b || up - down);
  let running = 0;
  return {
    most: Math.max(...edges.map(([, change]) => (running += change))),
    ms: sum(spans.map(([start, end]) => end - start)),
  };
}

async function listPages(site) {
  const list = () => site.request('GET', '/deployments?limit=100');
  const each = [];
  for (let page = 0; page < PAGES_TIMED; page++) each.push(await processorMsOf(list));
  return { pageMs: median(each), pageUnits: (await site.usageOf(list)).readUnits };
}

async function prepare(site, size) {
  site.skipTo('05:00');
  await site.provisionOffice(size);
  await site.provision(['own']);
  for (const { id } of site.machinesThatAre('on')) site.platform.outside({ id, do: 'power-off' });
  await site.tick();
  site.tasksTake(20);
  site.accepted.clear();
  site.ended.clear();
  site.world.journal.tasks.length = 0;
}

async function startEverything(site, size) {
  const { clock, accepted, ended } = site;
  const slots = watchSlots(site);
  const [began, heapBefore] = [clock.time, heapBytes()];
  const asked = clock.sleep(PERSON_ASKS_AFTER_MS).then(async () => {
    const { id } = await site.ask('own', { action: 'power-on' });
    return { id, at: clock.time };
  });

  let usage;
  const processorMs = await processorMsOf(async () => {
    usage = await site.usageOf(() => site.tickUntil(() => ended.size > size));
  });
  if (site.machinesThatAre('on').length !== (size + 1) * MACHINES_EACH)
    throw new Error('Some machines are still off.');

  const person = await asked;
  const personStarted = slots.takenAt.get(person.id);
  const tasks = summarize(site.world.journal.tasks);
  return {
    admittedMs: Math.max(...accepted.values()) - began,
    doneMs: Math.max(...ended.values()) - began,
    mostAtOnce: Math.max(slots.most, tasks.most),
    taskShare: tasks.ms / slots.heldMs,
    personWaitedMs: personStarted - person.at,
    aheadOfPerson: [...slots.takenAt.values()].filter((at) => at > person.at && at < personStarted).length,
    tableUnits: usage.readUnits + usage.writeUnits,
    heapBytes: heapBytes() - heapBefore,
    processorMs,
  };
}

export function playMorning(size) {
  // Refreshes go by the hour and not by the morning, so a longer morning would be charged with more of them.
  const site = new Site('vra8', { refreshEvery: '1d' });
  return site.play(async () => {
    await prepare(site, size);
    await site.clock.sleep(MINUTE);
    const idleTick = await site.usageOf(() => site.tick());
    site.skipTo('07:00');
    const morning = await startEverything(site, size);
    return { ...morning, idleTick, concurrency: site.endpoint.concurrency, ...(await listPages(site)) };
  });
}
