// What things cost, and which rates were in force when.
import type { Config } from '../../../model/config.ts';
import { HOURS_IN_A_MONTH, type Rates } from '../../../model/rates.ts';
import type { Compute, RateChange } from '../../../model/records/usage.ts';
import { digest } from '../digest.ts';
import { sameName } from '../goals/context.ts';
import { latestOf } from '../time.ts';
import type { Span } from './months.ts';

export function ratesOf({ endpoints }: Config, endpoint: string): Rates | undefined {
  return endpoints.find(({ name }) => name === endpoint)?.rates;
}

export function priceOfSize({ sizes = {} }: Rates, size: string | undefined): number | undefined {
  return size ? Object.entries(sizes).find(([name]) => sameName(name, size))?.[1] : undefined;
}

export function hourlyPrice(rates: Rates, compute: Compute[], diskGb = 0): number {
  const prices = compute.map(({ size, machines, cpus, memoryMb }) => {
    const each = priceOfSize(rates, size);
    return each === undefined
      ? cpus * rates.cpuHour + (memoryMb / 1024) * rates.memoryGbHour
      : machines * each;
  });
  return prices.reduce((sum, price) => sum + price, (diskGb * rates.diskGbMonth) / HOURS_IN_A_MONTH);
}

export function monthlyPrice(rates: Rates, compute: Compute[], diskGb = 0): number {
  return rounded(hourlyPrice(rates, compute, diskGb) * HOURS_IN_A_MONTH);
}

/** Finer than a cent, so that the lines of a report still add up. */
export function rounded(figure: number): number {
  return Math.round(figure * 10_000) / 10_000;
}

/** The history, with whatever the configuration has changed. An endpoint that has left it keeps its last rates. */
export function withPresentRates(history: RateChange[], { endpoints }: Config, now: string): RateChange[] {
  const changes = endpoints.flatMap(({ name, rates }) => {
    const last = history.findLast(({ endpoint }) => endpoint === name);
    return digest([last?.rates]) === digest([rates])
      ? []
      : [{ endpoint: name, at: latestOf(now, last?.at), rates }];
  });
  return [...history, ...changes];
}

/** An endpoint's first rates also price the hours before them, which had no price to keep. */
export function ratePeriods(history: RateChange[], endpoint: string): { span: Span; rates?: Rates }[] {
  const changes = history.filter((change) => change.endpoint === endpoint);
  if (changes.length === 0) return [{ span: [-Infinity, Infinity] }];
  return changes.map(({ at, rates }, index) => {
    const next = changes[index + 1];
    return { span: [index === 0 ? -Infinity : Date.parse(at), next ? Date.parse(next.at) : Infinity], rates };
  });
}
