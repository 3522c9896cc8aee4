// How the command line and the web console put cost into words and spreadsheets.
import { commandFor } from '../model/commands.ts';
import type { CostChange, UsageLine, UsageReport, Waste } from '../model/reports.ts';
import type { Cell } from './csv.ts';

const amounts = new Intl.NumberFormat('en', { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const wholeNumbers = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });

export function moneyText(amount: number | null, currency: string | null): string | undefined {
  return amount === null || !currency ? undefined : `${amounts.format(amount)} ${currency}`;
}

export function hoursText(hours: number): string {
  return hours > 0 && hours < 10 ? hours.toFixed(1) : wholeNumbers.format(hours);
}

export function costChangeText({ currency, monthlyChange, isPartial }: CostChange): string {
  if (monthlyChange === 0) return 'The platform cannot tell beforehand what this does to the monthly cost.';
  const amount = moneyText(Math.abs(monthlyChange), currency) ?? '';
  const sentence = `The monthly cost ${monthlyChange > 0 ? 'rises' : 'falls'} by ${amount}, for machines that run all month.`;
  return isPartial ? `${sentence} That leaves out what the platform cannot tell beforehand.` : sentence;
}

/** What several plans come to, in each currency. */
export function sumsOfChanges(plans: { cost?: CostChange }[]): CostChange[] {
  const costs = plans.flatMap(({ cost }) => cost ?? []);
  return [...new Set(costs.map(({ currency }) => currency))]
    .map((currency) => {
      const own = costs.filter((cost) => cost.currency === currency);
      const monthlyChange = own.reduce((sum, cost) => sum + cost.monthlyChange, 0);
      return { currency, monthlyChange, isPartial: own.some(({ isPartial }) => isPartial) };
    })
    .filter(({ monthlyChange, isPartial }) => monthlyChange !== 0 || isPartial);
}

/** What the figures leave out. */
export function gapsIn(lines: UsageLine[]): string[] {
  const unsized = lines.reduce((sum, line) => sum + line.unsizedMachineHours, 0);
  return [
    lines.some(({ currency }) => !currency) &&
      'Hours have no cost where their endpoint has no rates in the configuration.',
    unsized >= 1 &&
      `The CPUs and memory of ${hoursText(unsized)} machine hours are left out, since the platform does not show them.`,
  ].filter((sentence) => sentence !== false);
}

export const wasteLabels: Record<Waste['kind'], string> = {
  'stopped-machine': 'Off for a month',
  'kept-disk': 'Kept disk',
  'old-snapshot': 'Old snapshot',
  'no-lease-or-schedule': 'No active lease or schedule',
  unmanaged: 'Unmanaged',
};

export function dearestFirst(a: Waste, b: Waste): number {
  return (
    Number(!a.currency) - Number(!b.currency) ||
    (a.currency ?? '').localeCompare(b.currency ?? '') ||
    (b.monthlyCost ?? 0) - (a.monthlyCost ?? 0)
  );
}

/** One sum for each currency, since two are never added. */
export function totalsOf(lines: UsageLine[]): { currency: string; cost: number; saved: number }[] {
  return [...new Set(lines.flatMap(({ currency }) => currency ?? []))].map((currency) => {
    const sum = (figure: 'cost' | 'saved') =>
      lines.reduce((total, line) => total + (line.currency === currency ? (line[figure] ?? 0) : 0), 0);
    return { currency, cost: sum('cost'), saved: sum('saved') };
  });
}

export interface Sheet {
  headings: string[];
  rows: Cell[][];
}

const usageFigures = [
  'machineHours',
  'cpuHours',
  'memoryGbHours',
  'diskGbHours',
  'savedMachineHours',
  'unsizedMachineHours',
  'currency',
  'cost',
  'saved',
] as const;

/** Each row has its period, so that the rows of several reports can share a sheet. */
export function usageSheet(reports: UsageReport[]): Sheet {
  return {
    headings: [reports[0]?.by ?? 'key', 'from', 'to', ...usageFigures],
    rows: reports.flatMap(({ from, to, items }) =>
      items.map((line) => [line.key, from, to, ...usageFigures.map((figure) => line[figure])]),
    ),
  };
}

const wasteFields = [
  'kind',
  'deployment',
  'name',
  'team',
  'endpoint',
  'since',
  'currency',
  'monthlyCost',
] as const;

export function wasteSheet(items: Waste[]): Sheet {
  return {
    headings: [...wasteFields, 'command'],
    rows: items.map((item) => [...wasteFields.map((field) => item[field]), commandFor(item.remedy)]),
  };
}
