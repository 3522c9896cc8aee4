import { atMost, count, seconds } from '../measurement.ts';
import { mean, median } from '../statistics.ts';
import { LEARNING_ROUNDS, Site } from './site.ts';

const ROUNDS = 100;

const targets = [
  { name: '5 s', taskSeconds: 5, delayMs: 1500, polls: 2 },
  { name: '60 s', taskSeconds: 60, delayMs: 4000, polls: 4 },
  { name: '20 min', taskSeconds: 1200, delayMs: 20_000, polls: 15 },
];

/** Stops and starts one deployment in turn. Each change is one task of the platform. */
function powerChanges(taskSeconds) {
  const site = new Site('vra8');
  const { journal } = site.world;

  async function change(action) {
    journal.requests.length = 0;
    let id;
    const { transitions } = await site.usageOf(async () => {
      id = await site.act('shop', action);
      // Its execution has a little further to go.
      await site.clock.sleep(1000);
    });
    const { endedAt } = await site.request('GET', `/operations/${id}`);
    return {
      transitions,
      delayMs: Date.parse(endedAt) - Date.parse(journal.tasks.at(-1).endedAt),
      polls: journal.requests.filter(({ path }) => path.startsWith('/deployment/api/requests/')).length,
    };
  }

  return site.play(async () => {
    await site.provision(['shop']);
    site.tasksTake(taskSeconds);
    const changes = [];
    for (let round = 0; round < LEARNING_ROUNDS + ROUNDS; round++)
      changes.push(await change({ action: 'power-off', hard: true }), await change({ action: 'power-on' }));
    const learned = changes.slice(2 * LEARNING_ROUNDS);
    return { first: changes[0], each: (figure) => learned.map((one) => one[figure]) };
  });
}

export const polling = {
  name: 'polling',
  title: `${2 * ROUNDS} power changes on a virtual clock, once timings are learned`,
  async measure() {
    const rows = [];
    for (const { name, taskSeconds, delayMs, polls } of targets) {
      const { first, each } = await powerChanges(taskSeconds);
      rows.push(
        atMost(`${name} task: median delay from its end to done`, median(each('delayMs')), delayMs, seconds),
        atMost(`${name} task: mean polls`, mean(each('polls')), polls, count),
        { what: `${name} task: polls with nothing learned`, measured: count(first.polls) },
      );
    }
    const { each } = await powerChanges(20);
    return [...rows, atMost('20 s task: mean state transitions', mean(each('transitions')), 16, count)];
  },
};
