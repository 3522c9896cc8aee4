import { useQuery } from '@tanstack/react-query';
import { Activity } from 'lucide-react';
import { Link, useSearchParams } from 'wouter';
import { timeTaken } from '../../client/wording.ts';
import { Operation } from '../../model/api.ts';
import { pages } from '../../model/web-console.ts';
import { MOST_OPERATIONS, operationsQuery } from '../data/queries.ts';
import { OperationStatus, Warnings } from '../ui/badge.tsx';
import { Field } from '../ui/field.tsx';
import { Page } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { Relative } from '../ui/time.tsx';
import { headingOf, phraseOf } from '../words/names.ts';

const statuses = [
  { value: '', text: 'Any' },
  ...Operation.shape.status.options.map((value) => ({ value, text: phraseOf(value) })),
];

export function ActivityPage() {
  const [parameters, setParameters] = useSearchParams();
  const status = parameters.get('status') ?? undefined;
  const operations = useQuery(operationsQuery(status));
  return (
    <Page
      title="Activity"
      lead={`The latest ${MOST_OPERATIONS} operations of your teams.`}
      actions={
        <Field
          path="status"
          label="Status"
          options={statuses}
          value={status ?? ''}
          onChange={(value) => setParameters(value ? { status: value } : {})}
        />
      }
    >
      <Loaded query={operations}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty
              icon={Activity}
              title={status ? 'No operation has that status' : 'Nothing has happened yet'}
            />
          ) : (
            <div className="card flush">
              <Table
                label="Operations"
                rows={rows}
                keyOf={({ id }) => id}
                columns={[
                  {
                    title: 'Operation',
                    role: 'lead',
                    cell: (operation) => (
                      <Link href={pages.operation(operation.id)}>{headingOf(operation)}</Link>
                    ),
                  },
                  {
                    title: 'Status',
                    cell: (row) => (
                      <span className="inline">
                        <OperationStatus of={row} />
                        <Warnings of={row} />
                      </span>
                    ),
                  },
                  { title: 'By', cell: ({ actor }) => actor },
                  { title: 'Asked', cell: ({ createdAt }) => <Relative at={createdAt} /> },
                  { title: 'Took', cell: timeTaken },
                ]}
              />
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
