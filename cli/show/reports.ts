import { gapsIn, hoursText, moneyText, totalsOf, wasteLabels } from '../../client/cost.ts';
import { commandFor } from '../../model/commands.ts';
import type { UsageReport, Waste } from '../../model/reports.ts';
import { type Listing, moment } from './format.ts';

export function usageListing({ from, to, by, since, items }: UsageReport): Listing {
  const period = `from ${moment(from)} to ${moment(to)}`;
  const start = since && since > from ? `Figures begin at ${moment(since)}.` : '';
  const totals = totalsOf(items).map(
    ({ currency, cost, saved }) =>
      `The total is ${moneyText(cost, currency) ?? ''}, and schedules saved ${moneyText(saved, currency) ?? ''}.`,
  );
  return {
    headings: [by, 'machine h', 'cpu h', 'memory gb-h', 'disk gb-h', 'scheduled off h', 'cost', 'saved'],
    rows: items.map(({ key, currency, cost, saved, ...line }) => [
      key ?? '(none)',
      ...[line.machineHours, line.cpuHours, line.memoryGbHours, line.diskGbHours].map(hoursText),
      hoursText(line.savedMachineHours),
      moneyText(cost, currency),
      moneyText(saved, currency),
    ]),
    none: `Nothing was recorded ${period}. ${start}`.trim(),
    footer: [...totals, `The report runs ${period}. ${start}`.trim(), ...gapsIn(items)].join('\n'),
  };
}

export function wasteListing(items: Waste[]): Listing {
  return {
    headings: ['kind', 'deployment', 'name', 'since', 'a month', 'to end it'],
    rows: items.map(({ kind, deployment, name, since, monthlyCost, currency, remedy }) => [
      wasteLabels[kind],
      deployment,
      name,
      since?.slice(0, 10),
      moneyText(monthlyCost, currency),
      commandFor(remedy),
    ]),
    none: 'No waste was found.',
    footer:
      items.some(({ kind, monthlyCost }) => kind === 'old-snapshot' && monthlyCost) &&
      'A snapshot is priced as if it were as large as its machine’s disks.',
  };
}
