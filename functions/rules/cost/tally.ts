// Adds up loads into the lines of a usage report.
import type { Rates } from '../../../model/rates.ts';
import type { UsageLine } from '../../../model/reports.ts';
import type { Compute, Load, RateChange } from '../../../model/records/usage.ts';
import { hoursWithin, type Month, type Span } from './months.ts';
import { hourlyPrice, ratePeriods, rounded } from './prices.ts';

const nothing = {
  machineHours: 0,
  cpuHours: 0,
  memoryGbHours: 0,
  diskGbHours: 0,
  savedMachineHours: 0,
  unsizedMachineHours: 0,
  cost: 0,
  saved: 0,
};
type Figures = typeof nothing;
const figureNames = Object.keys(nothing) as (keyof Figures)[];

function anHourOf({ running, saved, diskGb }: Load, rates: Rates | undefined): Figures {
  const total = (compute: Compute[], figure: Exclude<keyof Compute, 'size'>) =>
    compute.reduce((sum, each) => sum + (each[figure] ?? 0), 0);
  return {
    machineHours: total(running, 'machines'),
    cpuHours: total(running, 'cpus'),
    memoryGbHours: total(running, 'memoryMb') / 1024,
    diskGbHours: diskGb,
    savedMachineHours: total(saved, 'machines'),
    unsizedMachineHours: total(running, 'unsized'),
    cost: rates ? hourlyPrice(rates, running, diskGb) : 0,
    saved: rates ? hourlyPrice(rates, saved) : 0,
  };
}

function keyOf(load: Load, by: string): string | null {
  if (by === 'team' || by === 'owner' || by === 'deployment' || by === 'endpoint') return load[by];
  return Object.entries(load.tags).find(([tag]) => by === `tag:${tag}`)?.[1] ?? null;
}

export class Tally {
  private readonly totals = new Map<string, Pick<UsageLine, 'key' | 'currency'> & { figures: Figures }>();

  constructor(
    private readonly by: string,
    private readonly history: RateChange[],
  ) {}

  /** Counts the part of the spans that is in the report's share of their month, at the rates of its time. */
  add(load: Load, spans: Span[], { start, span: [from, to] }: Month): void {
    for (const { span, rates } of ratePeriods(this.history, load.endpoint)) {
      const hours = hoursWithin(spans, [Math.max(from, span[0] - start), Math.min(to, span[1] - start)]);
      if (hours === 0) continue;
      const [key, currency] = [keyOf(load, this.by), rates?.currency ?? null];
      // Selectors ignore the case of these, so Ann and ann are one owner.
      const isCaseless = this.by === 'owner' || this.by === 'deployment';
      const id = JSON.stringify([isCaseless ? key?.toLowerCase() : key, currency]);
      const total = this.totals.get(id) ?? { key, currency, figures: { ...nothing } };
      const hourly = anHourOf(load, rates);
      for (const name of figureNames) total.figures[name] += hours * hourly[name];
      this.totals.set(id, total);
    }
  }

  /** By currency, and then the dearest first. */
  get lines(): UsageLine[] {
    const lines = [...this.totals.values()].map(({ key, currency, figures }) => {
      const entries = figureNames.map((name) => [name, rounded(figures[name])]);
      const { cost, saved, ...hours } = Object.fromEntries(entries) as Figures;
      return { key, ...hours, currency, ...(currency ? { cost, saved } : { cost: null, saved: null }) };
    });
    return lines.sort(
      (a, b) =>
        Number(!a.currency) - Number(!b.currency) ||
        (a.currency ?? '').localeCompare(b.currency ?? '') ||
        (b.cost ?? b.cpuHours) - (a.cost ?? a.cpuHours) ||
        (a.key ?? '').localeCompare(b.key ?? ''),
    );
  }
}
