// What it takes to answer about a fleet, and about one of ten times the size.
import { openStore } from '../../functions/lifecycle/store/index.ts';
import { digest } from '../../functions/rules/digest.ts';
import { revised, withObservation } from '../../functions/rules/revise.ts';
import { atMost, count, times } from '../measurement.ts';
import { FLEET_SIZE, Site } from './site.ts';

const questions = {
  'By tag': '/deployments?tag=env%3Ddev&tag=app%3Dapp-7',
  'By owner': '/deployments?owner=owner-7',
  'By name': '/deployments?q=app-00007',
  'By address': '/deployments?q=10.1.0.7',
  'The summary': '/summary',
  'The first page by attention': '/deployments?order=attention&limit=50',
};

/** Copies of one real record. Each owner has five, and one in twenty has failed. */
async function fill(site, size) {
  await site.provisionOffice(1);
  const { deployments } = openStore(site.account.table, site.clock);
  const record = await deployments.get('app-0');
  for (let number = 1; number < size; number++) {
    const machines = record.observed.latest.machines.map((machine, index) => ({
      ...machine,
      name: `vm-${number}-${index}`,
      addresses: [`10.${index}.${number >> 8}.${number & 255}`],
    }));
    const copy = revised(withObservation(record, { machines }), {
      name: `app-${String(number).padStart(5, '0')}`,
      id: digest(number),
      owner: `owner-${Math.floor(number / 5)}`,
      whole: number % 20 !== 0,
      listed: undefined,
      desired: { tags: { env: 'dev', app: `app-${number}` } },
    });
    await deployments.write(copy, 0);
  }
  for (let listed = 0; listed <= size; listed += 500) await site.tick();
}

function play(size) {
  // No refresh falls in the hours that are played.
  const site = new Site('vra8', { refreshEvery: '1d' });
  // The copies have no machines on the platform.
  site.account.invoke = ((invoke) => (name, event) =>
    name === 'refresh' ? Promise.resolve() : invoke(name, event))(site.account.invoke.bind(site.account));
  return site.play(async () => {
    await fill(site, size);
    const units = {};
    for (const [what, target] of Object.entries(questions))
      units[what] = (await site.usageOf(() => site.request('GET', target))).readUnits;
    const idle = await site.usageOf(() => site.tick());
    await site.request('POST', '/pause', {});
    site.skipTo('19:00');
    // The stop falls due, and is held.
    await site.tick();
    await site.tick();
    return { units, idle, paused: await site.usageOf(() => site.tick()) };
  });
}

export const answers = {
  name: 'answers',
  title: `read units for ${10 * FLEET_SIZE} deployments against ${FLEET_SIZE}, with the same number of matches`,
  async measure() {
    const [small, large] = [await play(FLEET_SIZE), await play(10 * FLEET_SIZE)];
    return [
      ...Object.entries(large.units).map(([what, units]) =>
        atMost(`${what}: ${units} against ${small.units[what]}`, units / small.units[what], 1.5, times),
      ),
      atMost(
        'Reads of a tick in a pause that holds a stop of all',
        large.paused.reads,
        large.idle.reads,
        count,
      ),
    ];
  },
};
