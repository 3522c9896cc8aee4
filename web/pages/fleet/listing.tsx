import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import type { DeploymentFilter } from '../../../client/index.ts';
import { useNow } from '../../data/clock.ts';
import { fleetQuery, ROWS_ON_A_PAGE, useWatchOnBusy } from '../../data/fleet.ts';
import { pageOf, Pager } from '../../ui/pager.tsx';
import { Loaded } from '../../ui/states.tsx';
import { BulkBar } from './bulk-bar.tsx';
import { FleetTable } from './table.tsx';
import { useTicks } from './ticks.ts';

interface Props {
  request: DeploymentFilter;
  /** Someone is typing another search. */
  isStale: boolean;
  /** If it is known without reading to the end. */
  total?: number;
  page: number;
  turnTo: (page: number) => void;
  whenEmpty: ReactNode;
}

export function Listing({ request, isStale, total, page: asked, turnTo, whenEmpty }: Props) {
  const list = useInfiniteQuery({ ...fleetQuery(request), placeholderData: keepPreviousData });
  const { hasNextPage, isFetching, isError, isPlaceholderData, fetchNextPage } = list;
  const now = useNow();
  // One that moves in the order while the pages are read can be on two of them.
  const rows = [
    ...new Map(list.data?.pages.flatMap(({ items }) => items).map((row) => [row.id, row])).values(),
  ];
  const page = pageOf(rows, asked, ROWS_ON_A_PAGE);
  const isShort = hasNextPage && rows.length < asked * ROWS_ON_A_PAGE;
  const isChanging = isStale || isPlaceholderData || isShort;
  const selectable = rows.filter(({ actions }) => actions.length > 0);
  const selection = useTicks(list.data && !isChanging ? selectable : undefined);
  useWatchOnBusy(page.items);
  useEffect(() => {
    if (isShort && !isFetching && !isError) void fetchNextPage();
  }, [isShort, isFetching, isError, fetchNextPage]);

  async function selectAll() {
    let read = { data: list.data, hasNextPage };
    while (read.hasNextPage) read = await fetchNextPage({ throwOnError: true });
    selection.setTicked(new Set(read.data?.pages.flatMap(({ items }) => items.map(({ id }) => id))));
  }

  return (
    <Loaded query={list}>
      {() => (
        <div className="stack" aria-busy={isChanging}>
          {rows.length > 0 ? (
            <div className="card flush">
              <FleetTable
                rows={page.items}
                now={now}
                selection={selectable.length > 0 ? selection : undefined}
              />
              <Pager
                page={hasNextPage ? { ...page, last: page.last + 1, total } : page}
                of="page"
                turnTo={(number) => {
                  turnTo(number);
                  scrollTo(0, 0);
                }}
              />
            </div>
          ) : (
            !isChanging && whenEmpty
          )}
          <BulkBar
            {...selection}
            selectable={selectable}
            hasMore={hasNextPage}
            isChanging={isChanging || list.isFetchingNextPage}
            selectAll={selectAll}
          />
        </div>
      )}
    </Loaded>
  );
}
