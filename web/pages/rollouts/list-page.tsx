import { useQuery } from '@tanstack/react-query';
import { Layers } from 'lucide-react';
import { Link } from 'wouter';
import { rolloutProgress } from '../../../client/wording.ts';
import { pages } from '../../../model/web-console.ts';
import { pausesQuery, rolloutsQuery } from '../../data/queries.ts';
import { Status } from '../../ui/badge.tsx';
import { Card, Page } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { Relative } from '../../ui/time.tsx';
import { rolloutTitle } from '../../words/names.ts';
import { PauseTable } from '../admin/freezes.tsx';

export function RolloutsPage() {
  const pauses = useQuery(pausesQuery).data ?? [];
  return (
    <Page
      title="Rollouts"
      lead="Changes to many deployments, a batch at a time, and the freezes that hold them."
    >
      <Loaded query={useQuery(rolloutsQuery)}>
        {(rollouts) =>
          rollouts.length === 0 ? (
            <Empty icon={Layers} title="There are no rollouts">
              <p>
                To start one, tick some deployments in the <Link href="/">fleet</Link> and choose “Roll out”.
              </p>
            </Empty>
          ) : (
            <div className="card flush">
              <Table
                label="Rollouts"
                rows={rollouts}
                keyOf={({ id }) => id}
                columns={[
                  {
                    title: 'Steps',
                    role: 'lead',
                    cell: (rollout) => <Link href={pages.rollout(rollout.id)}>{rolloutTitle(rollout)}</Link>,
                  },
                  { title: 'Status', cell: ({ status }) => <Status is={status} /> },
                  { title: 'Progress', cell: rolloutProgress },
                  {
                    title: 'Start',
                    cell: ({ startAt, createdAt }) => <Relative at={startAt ?? createdAt} />,
                  },
                  { title: 'By', cell: ({ actor }) => actor },
                ]}
              />
            </div>
          )
        }
      </Loaded>
      {pauses.length > 0 && (
        <Card title="Freezes and pauses">
          <PauseTable pauses={pauses} />
        </Card>
      )}
    </Page>
  );
}
