import { Plus, SearchX, Server } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { countOf } from '../../../model/wording.ts';
import { useNow } from '../../data/clock.ts';
import { type Fleet, useFleet, useWatchOnBusy } from '../../data/fleet.ts';
import { teamsWhere, useMe } from '../../session/me.ts';
import { Button } from '../../ui/button.tsx';
import { Page } from '../../ui/layout.tsx';
import { pageOf, Pager } from '../../ui/pager.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { BulkBar } from './bulk-bar.tsx';
import { FilterBar } from './filter-bar.tsx';
import { inOrder, matching, useFilters, views } from './filters.ts';
import { FleetTable } from './table.tsx';

const ROWS_ON_A_PAGE = 50;

export function FleetPage() {
  const { status } = useFilters().filters;
  const fleet = useFleet(status === 'destroyed' || status === 'released' ? status : undefined);
  const mayCreate = teamsWhere(useMe(), 'operator').length > 0;
  return (
    <Page
      title="Fleet"
      lead={fleet.data && sizeOf(fleet.data)}
      actions={
        mayCreate && (
          <Link href="/new" className="button primary">
            <Plus /> New deployment
          </Link>
        )
      }
    >
      <Loaded query={fleet}>{(loaded) => <Listing fleet={loaded} />}</Loaded>
    </Page>
  );
}

function sizeOf({ deployments, isWhole }: Fleet): string {
  const machines = deployments.flatMap((deployment) => deployment.machines);
  const running = machines.filter(({ power }) => power === 'on').length;
  return `${countOf(machines.length, 'machine')}, ${running} running${isWhole ? '' : ' so far. Loading the rest…'}`;
}

function Listing({ fleet: { deployments } }: { fleet: Fleet }) {
  const { filters, change, clear } = useFilters();
  const now = useNow();
  const [ticked, setTicked] = useState(new Set<string>());
  const found = matching(deployments, filters);
  const view = views.find(({ show }) => show === filters.show);
  const listed = inOrder(view ? found.filter((one) => view.includes(one, now)) : found, filters.sort, now);
  const page = pageOf(listed, Number(filters.page), ROWS_ON_A_PAGE);
  const selectable = listed.filter(({ actions }) => actions.length > 0);
  useWatchOnBusy(page.items);

  return (
    <>
      <div className="tiles">
        {views.map(({ show, title, includes }) => (
          <button
            type="button"
            key={show}
            aria-pressed={show === filters.show}
            onClick={() => change({ show })}
          >
            <strong>{found.filter((one) => includes(one, now)).length}</strong> {title}
          </button>
        ))}
      </div>
      <FilterBar deployments={deployments} filters={filters} change={change} />
      {listed.length > 0 ? (
        <div className="card flush">
          <FleetTable
            rows={page.items}
            now={now}
            selection={selectable.length > 0 ? { ticked, setTicked } : undefined}
          />
          <Pager
            page={page}
            of="page"
            turnTo={(number) => {
              change({ page: String(number) });
              scrollTo(0, 0);
            }}
          />
        </div>
      ) : Object.values(filters).some(Boolean) ? (
        <Empty icon={SearchX} title="Nothing matches">
          <Button onClick={clear}>Clear the filters</Button>
        </Empty>
      ) : (
        <Empty icon={Server} title="No deployments yet">
          <p>What your teams make appears here, with its power and its time left.</p>
        </Empty>
      )}
      {/* What a filter hides is never acted on, ticked or not. */}
      <BulkBar selectable={selectable} ticked={ticked} setTicked={setTicked} />
    </>
  );
}
