import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Link } from 'wouter';
import { moneyText, wasteLabels, wasteSheet } from '../../../client/cost.ts';
import type { Waste } from '../../../client/index.ts';
import { commandFor } from '../../../model/commands.ts';
import { pages } from '../../../model/web-console.ts';
import { ActionDialog, type Asking } from '../../actions/action-dialog.tsx';
import { deploymentQuery } from '../../data/queries.ts';
import { holds, useMe } from '../../session/me.ts';
import { Button } from '../../ui/button.tsx';
import { Card } from '../../ui/layout.tsx';
import { Note } from '../../ui/note.tsx';
import { Paged } from '../../ui/pager.tsx';
import { ErrorNote, Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { Relative } from '../../ui/time.tsx';
import { titleOf } from '../../words/names.ts';
import { wasteQuery } from './data.ts';
import { DownloadCsv } from './download.tsx';

/** An action on a deployment or on one of its machines. `name` is a snapshot's. Either can be a platform id. */
interface Ending {
  action: Asking['action'];
  deployment: string;
  machine?: string;
  name?: string;
  since: Waste['since'];
}

export function WasteCard() {
  const me = useMe();
  const query = useQuery(wasteQuery);
  const [ending, setEnding] = useState<Ending>();
  const { items = [] } = query.data ?? {};
  const mayAct = ({ team }: Waste) => holds(me, 'operator', team ?? '');
  return (
    <Card
      title="Waste"
      actions={
        <>
          <Button isBusy={query.isFetching} onClick={() => void query.refetch()}>
            Look again
          </Button>
          {items.length > 0 && <DownloadCsv of="waste" sheet={() => wasteSheet(items)} />}
        </>
      }
    >
      <Loaded query={query}>
        {({ unread }) => (
          <>
            {unread.map(({ endpoint, reason }) => (
              <Note key={endpoint} tone="warning" title={`What is unmanaged on ${endpoint} is left out.`}>
                {reason}
              </Note>
            ))}
            {items.length === 0 ? (
              <p className="muted">No waste was found.</p>
            ) : (
              <Paged items={items} size={20} of="waste">
                {(rows) => (
                  <Table
                    label="Waste"
                    rows={rows}
                    columns={[
                      { title: 'What', role: 'lead', cell: (item) => <What item={item} /> },
                      { title: 'Why', cell: ({ kind }) => wasteLabels[kind] },
                      { title: 'Team', cell: ({ team }) => team },
                      { title: 'Since', cell: ({ since }) => since && <Relative at={since} /> },
                      items.some(({ currency }) => currency) && { title: 'A month', cell: costOf },
                      items.some(mayAct) && {
                        title: 'To end it',
                        cell: (item) => mayAct(item) && <WayOut item={item} begin={setEnding} />,
                      },
                    ]}
                  />
                )}
              </Paged>
            )}
          </>
        )}
      </Loaded>
      {ending && <EndingDialog ending={ending} close={() => setEnding(undefined)} />}
    </Card>
  );
}

function costOf({ kind, monthlyCost, currency }: Waste): string {
  const amount = moneyText(monthlyCost, currency);
  return amount && kind === 'old-snapshot' ? `Up to ${amount}` : (amount ?? 'Unknown');
}

function What({ item: { kind, deployment, name, endpoint } }: { item: Waste }) {
  if (!deployment) return `${name}, on ${endpoint}`;
  if (kind === 'kept-disk') return `${name}, from ${deployment}`;
  const isWhole = kind === 'no-lease-or-schedule';
  return <Link href={pages.deployment(deployment)}>{isWhole ? name : `${deployment} / ${name}`}</Link>;
}

function WayOut({ item: { remedy, since }, begin }: { item: Waste; begin: (ending: Ending) => void }) {
  const ask = (ending: Omit<Ending, 'since'>) => (
    <Button onClick={() => begin({ ...ending, since })}>{titleOf(ending.action)}</Button>
  );
  switch (remedy.kind) {
    case 'destroy':
    case 'delete-snapshot':
      return ask({ action: remedy.kind, ...remedy.params });
    case 'remove-machine':
      return ask({ action: 'remove-machines', ...remedy.params });
    case 'delete-kept-disk':
      return <Link href="/disks">Attach or delete it</Link>;
    case 'add-lease-or-schedule':
      return <Link href={pages.deployment(remedy.params.deployment)}>Give it a schedule</Link>;
    case 'list-actions':
      return <Link href={pages.deployment(remedy.params.deployment)}>See its actions</Link>;
    default:
      return <code>{commandFor(remedy)}</code>;
  }
}

const isCalled = (wanted?: string) => (thing: { name: string; platformId: string }) =>
  thing.name === wanted || thing.platformId === wanted;

/** The list may be old, so the deployment is read afresh. */
function EndingDialog({ ending, close }: { ending: Ending; close: () => void }) {
  const { data: deployment, error, isFetchedAfterMount } = useQuery(deploymentQuery(ending.deployment));
  if (error) return <ErrorNote error={error} />;
  if (!deployment || !isFetchedAfterMount) return null;
  const found = deployment.machines.find(isCalled(ending.machine));
  // A snapshot that has been replaced has the same name.
  const snapshots = (found?.snapshots ?? []).filter(
    (snapshot) => !ending.name || (isCalled(ending.name)(snapshot) && snapshot.createdAt === ending.since),
  );
  if ((ending.machine && !found) || (ending.name && snapshots.length === 0))
    return <Note tone="info" title={`${ending.name ?? ending.machine ?? ''} has already gone.`} isAlert />;
  const started = !ending.name && (found ? [found] : deployment.machines).find(({ power }) => power === 'on');
  if (started)
    return <Note tone="info" title={`${started.name} has been started, so it is no longer waste.`} isAlert />;
  const machine = found && { ...found, snapshots };
  return <ActionDialog asking={{ action: ending.action, deployment, machine }} close={close} />;
}
