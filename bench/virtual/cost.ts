import { MINUTE } from '../../test/simulation/virtual-clock.ts';
import { atMost } from '../measurement.ts';
import { sum } from '../statistics.ts';
import * as assumed from './assumptions.ts';
import { FLEET_SIZE, LEARNING_ROUNDS, MACHINES_EACH, Site } from './site.ts';

const { prices } = assumed;
const GB = 2 ** 30;
const HOURS = 730;
const WORKING_DAYS = (HOURS / 24) * (5 / 7);

const dollars = (amount) => `$${amount.toFixed(2)}`;
const services = {
  'Step Functions': ['transitions'],
  Lambda: ['gbSeconds', 'invocations'],
  DynamoDB: ['writeUnits', 'readUnits'],
  EventBridge: ['events'],
};

/** A month is its hours, each like a quiet one, and on top of them each working day's stop and start. */
function playMonth(platform) {
  const site = new Site(platform);
  const { clock, accepted, ended } = site;

  async function learnTimings() {
    for (let round = 0; round < LEARNING_ROUNDS; round++)
      for (const action of ['power-off', 'power-on']) await site.act('app-0', { action });
  }
  async function boundary(time, power) {
    // Every refresh is overdue after a skip. They are done first, so as not to count twice.
    site.skipTo(time);
    clock.jump(-10 * MINUTE);
    await site.tick();
    await clock.sleep(9 * MINUTE);
    site.skipTo(time);
    const usage = await site.usageOf(() => site.tickUntil(() => ended.size === accepted.size));
    if (site.machinesThatAre(power).length !== FLEET_SIZE * MACHINES_EACH)
      throw new Error(`Not all machines are ${power}.`);
    return usage;
  }

  return site.play(async () => {
    await site.provisionOffice(FLEET_SIZE);
    site.tasksTake(20);
    await learnTimings();
    const [stop, start] = [await boundary('19:00', 'off'), await boundary('07:00', 'on')];
    // An operation counts as a refresh, so the hour after the start has fewer. In the next, each is read by its id.
    await site.anHour();
    await site.anHour();
    const hour = await site.anHour({ refreshesAll: true });
    const poll = await site.usageOf(async () => {
      await site.request('GET', '/summary');
      await site.request('GET', '/deployments?order=attention&limit=50');
    });
    const monthOf = (item) => HOURS * hour[item] + WORKING_DAYS * (stop[item] + start[item]);
    return { monthOf, poll };
  });
}

/** All but the four services that do the work. */
function theRest(monthOf, poll) {
  const polls = assumed.CONSOLE_POLLS_A_DAY * WORKING_DAYS;
  const pollCosts = sum(Object.entries(prices).map(([item, price]) => price * poll[item]));
  const invocations = monthOf('invocations') + polls * poll.invocations;
  return Object.entries({
    ...assumed.standingCharges,
    Logs: ((invocations * assumed.LOG_BYTES_PER_INVOCATION) / GB) * assumed.LOG_GB_PRICE,
    'Storage and backups after a year, if nothing were pruned':
      ((12 * monthOf('storedBytes')) / GB) * assumed.STORED_GB_PRICE,
    'The web console': polls * (pollCosts + poll.invocations * assumed.GATEWAY_REQUEST_PRICE),
  });
}

const totalOf = (parts) => sum(parts.map(([, amount]) => amount));
const rowsOf = (parts) => parts.map(([part, amount]) => ({ what: `  ${part}`, measured: dollars(amount) }));

export const cost = {
  name: 'cost',
  title: `a month of AWS for ${FLEET_SIZE * MACHINES_EACH} machines with office hours and hourly refresh, network aside`,
  async measure() {
    const rows = [];
    for (const [platform, label] of [
      ['vcd', 'vCD'],
      ['vra8', 'vRA 8'],
    ]) {
      const { monthOf, poll } = await playMonth(platform);
      const costOf = (item) => prices[item] * monthOf(item);
      const rest = theRest(monthOf, poll);
      const parts = Object.entries(services).map(([service, items]) => [service, sum(items.map(costOf))]);
      rows.push(
        atMost(`On ${label}`, totalOf(parts), 20, dollars),
        ...rowsOf(parts),
        { what: `On ${label}, with all else`, measured: dollars(totalOf([...parts, ...rest])) },
        ...rowsOf(rest),
      );
    }
    return rows;
  },
};
