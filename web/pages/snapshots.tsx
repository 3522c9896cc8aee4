import { useQuery } from '@tanstack/react-query';
import { Camera } from 'lucide-react';
import { Link } from 'wouter';
import { pages } from '../../model/web-console.ts';
import { snapshotsQuery } from '../data/queries.ts';
import { Page } from '../ui/layout.tsx';
import { Paged } from '../ui/pager.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { Relative } from '../ui/time.tsx';

export function SnapshotsPage() {
  return (
    <Page
      title="Snapshots"
      lead="The oldest come first. Open a deployment to revert to one, or to delete it."
    >
      <Loaded query={useQuery(snapshotsQuery)}>
        {(snapshots) =>
          snapshots.length === 0 ? (
            <Empty icon={Camera} title="No snapshots">
              <p>Take one from the menu of a deployment or of a machine.</p>
            </Empty>
          ) : (
            <div className="card flush">
              <Paged
                items={snapshots.toSorted((a, b) => (a.createdAt ?? '').localeCompare(b.createdAt ?? ''))}
                size={50}
                of="snapshots"
              >
                {(rows) => (
                  <Table
                    label="Snapshots"
                    rows={rows}
                    keyOf={({ deployment, platformId }) => `${deployment} ${platformId}`}
                    columns={[
                      {
                        title: 'Deployment',
                        role: 'lead',
                        cell: ({ deployment }) => (
                          <Link href={pages.deployment(deployment)}>{deployment}</Link>
                        ),
                      },
                      { title: 'Machine', cell: ({ machine }) => machine },
                      { title: 'Snapshot', cell: ({ name }) => name },
                      {
                        title: 'Taken',
                        cell: ({ createdAt }) => (createdAt ? <Relative at={createdAt} /> : 'Unknown'),
                      },
                      {
                        title: 'Expires',
                        cell: ({ expiresAt }) => (expiresAt ? <Relative at={expiresAt} /> : 'Never'),
                      },
                    ]}
                  />
                )}
              </Paged>
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
