// Who follows a schedule, and what an edit does to them.
import { useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import type { Plan } from '../../../client/index.ts';
import { pages } from '../../../model/web-console.ts';
import { countOf, listOf } from '../../../model/wording.ts';
import { scheduleUsersQuery } from '../../data/queries.ts';
import { Card } from '../../ui/layout.tsx';
import { Note } from '../../ui/note.tsx';
import { Paged } from '../../ui/pager.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';

export function Users({ schedule }: { schedule: string }) {
  return (
    <Card title="Used by">
      <Loaded query={useQuery(scheduleUsersQuery(schedule))}>
        {(users) =>
          users.length === 0 ? (
            <p className="muted">No deployment of your teams uses it.</p>
          ) : (
            <Paged items={users} size={10} of="deployments">
              {(rows) => (
                <Table
                  label="Deployments that use it"
                  rows={rows}
                  keyOf={({ id }) => id}
                  columns={[
                    {
                      title: 'Deployment',
                      role: 'lead',
                      cell: ({ name }) => <Link href={pages.deployment(name)}>{name}</Link>,
                    },
                    { title: 'Owner', cell: ({ owner }) => owner },
                    { title: 'Team', cell: ({ team }) => team },
                  ]}
                />
              )}
            </Paged>
          )
        }
      </Loaded>
    </Card>
  );
}

export function AtOnce({ plan: { changes } }: { plan: Plan }) {
  const effects = Object.entries({ off: 'stops', on: 'starts' }).flatMap(([power, verb]) => {
    const names = changes
      .filter(({ field, to }) => field === 'power' && to === power)
      .map(({ target }) => target);
    return names.length > 0 ? [{ verb, names }] : [];
  });
  if (effects.length === 0) return <p className="muted">Saving starts and stops nothing now.</p>;
  return effects.map(({ verb, names }) => (
    <Note key={verb} tone="warning" title={`Saving ${verb} ${countOf(names.length, 'deployment')} now`}>
      {listOf(names)}
    </Note>
  ));
}
