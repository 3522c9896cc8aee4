// A stacked bar for each month, in one currency or in hours.
import { hoursText, moneyText } from '../../../client/cost.ts';
import type { UsageLine, UsageReport } from '../../../client/index.ts';
import { Card, Facts } from '../../ui/layout.tsx';
import { monthOf, nameOf, savedIn, sumOf, usedIn } from './data.ts';

/** As many as there are colours. The rest share one part of the bar. */
const MOST_NAMED = 5;

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

interface Series {
  name: string;
  look: string;
  amountIn: (lines: UsageLine[]) => number;
}

function seriesIn(all: UsageLine[]): Series[] {
  const totals = new Map<string | null, number>();
  for (const line of all) totals.set(line.key, (totals.get(line.key) ?? 0) + usedIn(line));
  const named = [...totals]
    .sort(([, a], [, b]) => b - a)
    .slice(0, MOST_NAMED)
    .map(([key]) => key);
  const usedBy = (isMeant: (line: UsageLine) => boolean) => (lines: UsageLine[]) =>
    sumOf(lines.filter(isMeant), usedIn);
  const rest: Series[] = [
    { name: 'All others', look: 'series-rest', amountIn: usedBy(({ key }) => !named.includes(key)) },
    { name: 'Saved by schedules', look: 'series-saved', amountIn: (lines) => sumOf(lines, savedIn) },
  ];
  return [
    ...named.map((key, index) => ({
      name: nameOf({ key }),
      look: `series-${index + 1}`,
      amountIn: usedBy((line) => line.key === key),
    })),
    ...rest.filter(({ amountIn }) => amountIn(all) > 0),
  ];
}

export function MonthlyChart({ reports, currency }: { reports: UsageReport[]; currency: string | null }) {
  const months = reports.map((report) => ({
    name: monthOf(report),
    lines: report.items.filter((line) => line.currency === currency),
  }));
  const all = months.flatMap(({ lines }) => lines);
  const series = seriesIn(all);
  const text = (amount: number) => moneyText(amount, currency) ?? `${hoursText(amount)} hours`;
  const tallest = Math.max(...months.map(({ lines }) => sumOf(lines, usedIn) + sumOf(lines, savedIn))) || 1;
  const [latest, before] = months.toReversed();

  return (
    <Card
      title={currency ? `Cost by month, in ${currency}` : 'Machine hours by month, where there are no rates'}
    >
      <div className="totals">
        <Facts
          of={{
            'This month so far': latest && text(sumOf(latest.lines, usedIn)),
            'Last month': before && text(sumOf(before.lines, usedIn)),
            [`Saved by schedules since ${months[0]?.name ?? ''}`]: text(sumOf(all, savedIn)),
          }}
        />
      </div>
      <ol className="chart">
        {months.map(({ name, lines }) => {
          const parts = series
            .map((each) => ({ ...each, amount: each.amountIn(lines) }))
            .filter(({ amount }) => amount > 0)
            .map((part) => ({ ...part, words: `${part.name}: ${text(part.amount)}` }));
          return (
            <li key={name}>
              <div
                className="bar"
                role="img"
                aria-label={[name, ...parts.map(({ words }) => words)].join('. ')}
              >
                {parts.map(({ look, amount, words }) => (
                  <span
                    key={look}
                    className={look}
                    title={words}
                    style={{ height: `${(100 * amount) / tallest}%` }}
                  />
                ))}
              </div>
              <strong>{compact.format(sumOf(lines, usedIn))}</strong>
              <span className="muted small">{name}</span>
            </li>
          );
        })}
      </ol>
      <ul className="chart-key">
        {series.map(({ name, look }) => (
          <li key={look}>
            <span className={look} />
            {name}
          </li>
        ))}
      </ul>
    </Card>
  );
}
