// What a month's report reads for a fleet, and for one of ten times the size.
import { openStore } from '../../functions/lifecycle/store/index.ts';
import { digest } from '../../functions/rules/digest.ts';
import { atMost, seconds, times } from '../measurement.ts';
import { FLEET_SIZE, MACHINES_EACH, Site } from './site.ts';

const MONTH = '2030-02';
const DAYS = 56;

/** One deployment lives through a month of office hours, and the others get copies of what that filed. */
async function fill(site, size) {
  await site.provisionOffice(1);
  for (let day = 0; day < DAYS; day++)
    for (const time of ['19:00', '07:00']) {
      site.skipTo(time);
      await site.tickUntil(() => site.ended.size === site.accepted.size);
    }
  const { deployments, readings, months } = openStore(site.account.table, site.clock);
  const { id } = await deployments.get('app-0');
  const [reading, month] = [
    await readings.get(id),
    await months.get({ month: MONTH, deploymentId: id, part: 0 }),
  ];
  for (let number = 1; number < size; number++) {
    const deploymentId = digest(number);
    const renamed = (load) => ({ ...load, deployment: `app-${number}` });
    const loads = month.loads.map(({ load, spans }) => ({ load: renamed(load), spans }));
    await readings.write({ ...reading, deploymentId, load: renamed(reading.load) }, 0);
    await months.write({ ...month, deploymentId, loads }, 0);
  }
}

function play(size) {
  const site = new Site('vra8');
  site.endpoint.rates = { currency: 'EUR', cpuHour: 0.02, memoryGbHour: 0.005, diskGbMonth: 0.08 };
  return site.play(async () => {
    await fill(site, size);
    let report;
    const began = process.cpuUsage();
    const { readUnits } = await site.usageOf(async () => {
      report = await site.request('GET', `/reports/usage?from=${MONTH}-01&to=2030-03-01&by=deployment`);
    });
    const processorMs = process.cpuUsage(began).user / 1000;
    // February 2030 has 20 working days.
    const isRight = ({ machineHours }) => Math.abs(machineHours - 20 * 12 * MACHINES_EACH) < 5;
    if (report.items.length !== size || !report.items.every(isRight))
      throw new Error(`The report is wrong: ${JSON.stringify(report.items[0])}`);
    return { readUnits, processorMs, bytes: JSON.stringify(report).length };
  });
}

export const reports = {
  name: 'reports',
  title: `a month’s usage by deployment, for ${10 * FLEET_SIZE} deployments on office hours against ${FLEET_SIZE}`,
  async measure() {
    const [small, large] = [await play(FLEET_SIZE), await play(10 * FLEET_SIZE)];
    const mebibytes = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MiB`;
    return [
      atMost(
        `Read units: ${large.readUnits} against ${small.readUnits}`,
        large.readUnits / small.readUnits,
        12,
        times,
      ),
      atMost('Processor time, the table’s too', large.processorMs, 29_000, seconds),
      atMost('The answer', large.bytes, 6 * 2 ** 20, mebibytes),
    ];
  },
};
