import type { Summary } from '../../../client/index.ts';
import type { View } from './filters.ts';

const tiles = [
  { view: 'mine', title: 'Mine', figure: 'owned' },
  { view: 'all', title: 'Deployments', figure: 'deployments' },
  { view: 'attention', title: 'Need attention', figure: 'attention' },
  { view: 'ending', title: 'Expired or ending soon', figure: 'ending' },
  { view: 'drift', title: 'With drift', figure: 'drift' },
] as const;

export const countIn = (view: View, summary: Summary) =>
  summary[tiles.find((tile) => tile.view === view)?.figure ?? 'deployments'];

interface Props {
  summary: Summary;
  chosen: View;
  choose: (view: View) => void;
}

/** They count the whole fleet, whatever the filters are. */
export function Tiles({ summary, chosen, choose }: Props) {
  const isMineApart = chosen === 'mine' || (summary.owned > 0 && summary.owned < summary.deployments);
  return (
    <div className="tiles">
      {tiles
        .filter(({ view }) => view !== 'mine' || isMineApart)
        .map(({ view, title, figure }) => (
          <button type="button" key={view} aria-pressed={view === chosen} onClick={() => choose(view)}>
            <strong>{summary[figure].toLocaleString()}</strong> {title}
          </button>
        ))}
    </div>
  );
}
