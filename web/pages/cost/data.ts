import { queryOptions } from '@tanstack/react-query';
import type { UsageLine, UsageReport } from '../../../client/index.ts';
import { api } from '../../data/api.ts';
import { serviceNow } from '../../data/clock.ts';

const MONTHS_SHOWN = 6;

/** A report reads the whole estate, so none is repeated on a timer. */
const once = { refetchInterval: false, refetchOnWindowFocus: false } as const;

/** A report for each of the last months that has figures, the earliest first. */
export const monthsQuery = (by: string) =>
  queryOptions({
    queryKey: ['usage', by],
    async queryFn() {
      const now = new Date(serviceNow());
      const start = (ago: number) =>
        new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - ago)).toISOString();
      const reports = await Promise.all(
        Array.from({ length: MONTHS_SHOWN }, (_, ago) =>
          api.usage({ by, from: start(ago), to: start(ago - 1) }),
        ),
      );
      return reports.filter(({ since, to }) => since !== null && since < to).reverse();
    },
    ...once,
  });

export const wasteQuery = queryOptions({
  queryKey: ['waste'],
  queryFn: () => api.waste(),
  ...once,
  meta: { asksPlatform: true },
});

const monthNames = new Intl.DateTimeFormat('en', { month: 'short', year: 'numeric', timeZone: 'UTC' });

export const monthOf = ({ from }: UsageReport) => monthNames.format(new Date(from));

export const nameOf = ({ key }: Pick<UsageLine, 'key'>) => key ?? 'Without this tag';

/** What is added up: money where there are rates, and otherwise the hours of machines. */
export const usedIn = ({ cost, machineHours }: UsageLine) => cost ?? machineHours;
export const savedIn = ({ saved, savedMachineHours }: UsageLine) => saved ?? savedMachineHours;

export function sumOf(lines: UsageLine[], figure: (line: UsageLine) => number): number {
  return lines.reduce((sum, line) => sum + figure(line), 0);
}
