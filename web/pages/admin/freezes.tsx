import { useQuery } from '@tanstack/react-query';
import { CirclePause, Snowflake } from 'lucide-react';
import { useState } from 'react';
import type { Pause } from '../../../client/index.ts';
import { pauseScope } from '../../../client/wording.ts';
import { api } from '../../data/api.ts';
import { useNow } from '../../data/clock.ts';
import { endpointsQuery, pausesQuery } from '../../data/queries.ts';
import { useMe } from '../../session/me.ts';
import { Button } from '../../ui/button.tsx';
import { Page } from '../../ui/layout.tsx';
import { type Question, QuestionDialog } from '../../ui/question.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { Moment } from '../../ui/time.tsx';
import { textIn, momentIn } from '../../ui/typed.ts';

export const isBooked = ({ from }: Pause, now: number) => from !== undefined && Date.parse(from) > now;

const kinds = {
  freeze: {
    verb: 'Book a freeze',
    explanation:
      'A freeze refuses people’s changes, and holds schedules, leases and rollouts. Leases can still be extended.',
  },
  pause: {
    verb: 'Book a pause',
    explanation: 'A pause holds what schedules and leases would do. People can still make changes.',
  },
};

function booking(kind: keyof typeof kinds, endpoints: string[], teams: string[]): Question {
  const orAll = (names: string[]) => [{ value: '', text: 'All' }, ...names];
  return {
    ...kinds[kind],
    fields: [
      { path: 'from', label: 'From', kind: 'datetime-local', hint: 'Leave it empty to begin now.' },
      { path: 'until', label: 'Until', kind: 'datetime-local', hint: 'Leave it empty to end it yourself.' },
      { path: 'endpoint', label: 'Endpoint', options: orAll(endpoints) },
      { path: 'team', label: 'Team', options: orAll(teams) },
      { path: 'reason', label: 'Reason', isRequired: true },
    ],
    send: ({ from, until, endpoint, team, reason }) =>
      api.pause({
        freeze: kind === 'freeze',
        from: momentIn(from),
        until: momentIn(until),
        endpoint: textIn(endpoint),
        team: textIn(team),
        reason,
      }),
  };
}

function ending(pause: Pause, now: number): Question {
  const { endpoint, team, from } = pause;
  return isBooked(pause, now)
    ? {
        verb: 'Give up',
        explanation: `What is booked to begin then for ${pauseScope(pause)} will not take place.`,
        send: () => api.resume({ endpoint, team, from }),
      }
    : {
        verb: 'End now',
        explanation: `Every pause and freeze that is in force within ${pauseScope(pause)} ends. Schedules, leases and rollouts catch up within a minute.`,
        send: () => api.resume({ endpoint, team }),
      };
}

export function FreezesPage() {
  const teams = useMe().teams.map(({ name }) => name);
  const endpoints = useQuery(endpointsQuery).data?.map(({ name }) => name) ?? [];
  const [asked, ask] = useState<Question>();
  return (
    <Page
      title="Freezes and pauses"
      lead="A pause holds what is automatic. A freeze also refuses people’s changes."
      actions={
        <>
          <Button icon={CirclePause} onClick={() => ask(booking('pause', endpoints, teams))}>
            {kinds.pause.verb}
          </Button>
          <Button icon={Snowflake} onClick={() => ask(booking('freeze', endpoints, teams))}>
            {kinds.freeze.verb}
          </Button>
        </>
      }
    >
      <Loaded query={useQuery(pausesQuery)}>
        {(pauses) =>
          pauses.length === 0 ? (
            <Empty icon={Snowflake} title="Nothing is frozen, paused or booked" />
          ) : (
            <div className="card flush">
              <PauseTable pauses={pauses} ask={ask} />
            </div>
          )
        }
      </Loaded>
      {asked && <QuestionDialog question={asked} close={() => ask(undefined)} />}
    </Page>
  );
}

/** Without `ask`, it is only for reading. */
export function PauseTable({ pauses, ask }: { pauses: Pause[]; ask?: (question: Question) => void }) {
  const now = useNow();
  return (
    <Table
      label="Freezes and pauses"
      rows={pauses}
      columns={[
        {
          title: 'What',
          role: 'lead',
          cell: (pause) => `${pause.freeze ? 'Freeze' : 'Pause'} of ${pauseScope(pause)}`,
        },
        { title: 'From', cell: ({ since }) => <Moment at={since} /> },
        { title: 'Until', cell: ({ until }) => (until ? <Moment at={until} /> : 'Someone ends it') },
        { title: 'Why', cell: ({ actor, reason }) => [actor, reason].filter(Boolean).join(': ') },
        ask !== undefined && {
          title: 'Change',
          role: 'controls',
          cell: (pause) => <Button onClick={() => ask(ending(pause, now))}>{ending(pause, now).verb}</Button>,
        },
      ]}
    />
  );
}
