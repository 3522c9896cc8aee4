// The large fleet's first morning on a schedule with startEarly. Only the evening's stop has been timed.
import { MINUTE } from '../../test/simulation/virtual-clock.ts';
import { atLeast, atMost, percent, times } from '../measurement.ts';
import { watchSlots } from './play-morning.ts';
import { FLEET_SIZE, MACHINES_EACH, Site } from './site.ts';

const SIZE = 10 * FLEET_SIZE;

async function playNight(site) {
  const { clock, accepted, ended } = site;
  async function untilAllHaveEnded() {
    accepted.clear();
    ended.clear();
    await site.tickUntil(() => ended.size >= SIZE);
  }
  await site.provisionOffice(SIZE, { startEarly: true });
  site.tasksTake(20);
  site.skipTo('19:00');
  await untilAllHaveEnded();

  site.skipTo('00:30');
  const due = clock.time + 6.5 * 60 * MINUTE;
  const slots = watchSlots(site);
  await untilAllHaveEnded();
  if (site.machinesThatAre('on').length !== SIZE * MACHINES_EACH)
    throw new Error('Some machines are still off.');

  const leadMs = due - Math.min(...accepted.values());
  const clockTime = (time) => new Date(time).toISOString().slice(11, 16);
  return [
    { what: 'The first start is asked for at', measured: clockTime(due - leadMs) },
    { what: 'The last machine is on at', measured: clockTime(Math.max(...ended.values())) },
    atLeast('On by 07:00', [...ended.values()].filter((at) => at <= due).length / SIZE, 0.99, percent),
    atMost(
      'The lead, against what the slots require',
      leadMs / (slots.heldMs / site.endpoint.concurrency),
      1.15,
      times,
    ),
  ];
}

export const early = {
  name: 'early',
  title: `a 07:00 start of ${SIZE} deployments with startEarly, with 20 s tasks, on a virtual clock`,
  measure() {
    const site = new Site('vra8', { refreshEvery: '1d' });
    return site.play(() => playNight(site));
  },
};
