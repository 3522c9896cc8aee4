// The large fleet's first two mornings on a schedule with startEarly. Before the first, no start has been timed.
import { MINUTE } from '../../test/simulation/virtual-clock.ts';
import { atLeast, atMost, percent, times } from '../measurement.ts';
import { watchSlots } from './play-morning.ts';
import { FLEET_SIZE, MACHINES_EACH, Site } from './site.ts';

const SIZE = 10 * FLEET_SIZE;

const clockTime = (time) => new Date(time).toISOString().slice(11, 16);

async function playNight(site) {
  const { clock, accepted, ended } = site;
  site.skipTo('00:30');
  for (const { id } of site.machinesThatAre('on')) site.platform.outside({ id, do: 'power-off' });
  accepted.clear();
  ended.clear();
  const due = clock.time + 6.5 * 60 * MINUTE;
  const slots = watchSlots(site);
  await site.tickUntil(() => ended.size >= SIZE);
  if (site.machinesThatAre('on').length !== SIZE * MACHINES_EACH)
    throw new Error('Some machines are still off.');

  const [first, last] = [Math.min(...accepted.values()), Math.max(...ended.values())];
  return {
    span: `${clockTime(first)} to ${clockTime(last)}`,
    onTime: [...ended.values()].filter((at) => at <= due).length / SIZE,
    lead: (due - first) / (slots.heldMs / site.endpoint.concurrency),
  };
}

async function playNights(site) {
  // The machines are stopped on the platform, since playing the evenings would double the time that this takes.
  await site.provisionOffice(SIZE, { startEarly: true, rules: [{ days: 'mon-fri', start: '07:00' }] });
  site.tasksTake(20);
  const [guessed, timed] = [await playNight(site), await playNight(site)];
  return [
    { what: 'The first morning, with nothing timed', measured: guessed.span },
    atLeast('  On by 07:00', guessed.onTime, 0.99, percent),
    { what: '  The lead, against what the slots require', measured: times(guessed.lead) },
    { what: 'The next morning', measured: timed.span },
    atLeast('  On by 07:00', timed.onTime, 0.99, percent),
    atMost('  The lead, against what the slots require', timed.lead, 1.15, times),
  ];
}

export const early = {
  name: 'early',
  title: `a 07:00 start of ${SIZE} deployments with startEarly, with 20 s tasks, on a virtual clock`,
  measure() {
    const site = new Site('vra8', { refreshEvery: '1d' });
    return site.play(() => playNights(site));
  },
};
