import { useQuery } from '@tanstack/react-query';
import { Plus, SearchX, Server, Trash2 } from 'lucide-react';
import { Link } from 'wouter';
import type { Summary } from '../../../client/index.ts';
import { countOf } from '../../../model/wording.ts';
import { summaryQuery } from '../../data/fleet.ts';
import { teamsWhere, useMe } from '../../session/me.ts';
import { Button } from '../../ui/button.tsx';
import { Page } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { FilterBar } from './filter-bar.tsx';
import { requestFor, useFilters, useOnceTyped, viewOf } from './filters.ts';
import { Listing } from './listing.tsx';
import { countIn, Tiles } from './tiles.tsx';

export function FleetPage() {
  const summary = useQuery(summaryQuery);
  const mayCreate = teamsWhere(useMe(), 'operator').length > 0;
  if (useFilters().filters.status === 'recycled')
    return (
      <Page title="Recycle bin" lead="Destroyed, and stopped but not yet deleted. Open one to restore it.">
        <Loaded query={summary}>{(loaded) => <Fleet summary={loaded} />}</Loaded>
      </Page>
    );
  return (
    <Page
      title="Fleet"
      lead={summary.data && countOf(summary.data.machines, 'machine')}
      actions={
        mayCreate && (
          <Link href="/new" className="button primary">
            <Plus /> New deployment
          </Link>
        )
      }
    >
      <Loaded query={summary}>{(loaded) => <Fleet summary={loaded} />}</Loaded>
    </Page>
  );
}

function Fleet({ summary }: { summary: Summary }) {
  const { filters, change, clear } = useFilters();
  const applied = { ...filters, q: useOnceTyped(filters.q) };
  const view = viewOf(applied, summary);
  const request = requestFor(applied, view, useMe().name);
  const { show, sort, page, ...narrowing } = applied;
  const isNarrowed = Object.values(narrowing).some(Boolean);
  const isBin = filters.status === 'recycled';
  const isWholeBin = isBin && view === 'all' && Object.values(narrowing).filter(Boolean).length === 1;
  return (
    <>
      {!isBin && <Tiles summary={summary} chosen={view} choose={(show) => change({ show })} />}
      <FilterBar shares={summary.shares} filters={filters} change={change} />
      <Listing
        request={request}
        isStale={applied.q !== filters.q}
        total={isNarrowed ? undefined : countIn(view, summary)}
        page={Math.max(1, Math.trunc(Number(page)) || 1)}
        turnTo={(number) => change({ page: String(number) })}
        whenEmpty={
          isWholeBin ? (
            <Empty icon={Trash2} title="The recycle bin is empty">
              <p>Where a destroy can be undone, the deployment waits here until that time is over.</p>
            </Empty>
          ) : isNarrowed || view !== 'all' ? (
            <Empty icon={SearchX} title="Nothing matches">
              {request.q && (
                <p>
                  A search finds the start of a name, or a whole machine, address, owner or tag such as
                  env=prod.
                </p>
              )}
              <Button onClick={clear}>Clear the filters</Button>
            </Empty>
          ) : (
            <Empty icon={Server} title="No deployments yet">
              <p>What your teams make appears here, with its power and its time left.</p>
            </Empty>
          )
        }
      />
    </>
  );
}
