import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Link } from 'wouter';
import type { Rollout } from '../../../client/index.ts';
import { rolloutLimits, rolloutProgress, whyHalted } from '../../../client/wording.ts';
import { pages } from '../../../model/web-console.ts';
import { ITEMS_ON_A_PAGE, rolloutQuery } from '../../data/queries.ts';
import { Status } from '../../ui/badge.tsx';
import { Card, Facts, Page } from '../../ui/layout.tsx';
import { Note } from '../../ui/note.tsx';
import { Pager } from '../../ui/pager.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { Moment, Prose } from '../../ui/time.tsx';
import { problemText } from '../../words/advice.ts';
import { phraseOf, rolloutTitle, titleOf } from '../../words/names.ts';
import { RolloutInterventions } from './interventions.tsx';

export function RolloutPage({ id }: { id: string }) {
  const [number, turnTo] = useState(1);
  return (
    <Loaded query={useQuery(rolloutQuery(id, number))}>
      {(rollout) => (
        <Page
          title={rolloutTitle(rollout)}
          back={{ href: '/rollouts', text: 'Rollouts' }}
          badges={<Status is={rollout.status} />}
          lead={rolloutProgress(rollout)}
          actions={<RolloutInterventions rollout={rollout} />}
        >
          {rollout.waitingFor && (
            <Note tone="info" title={<Prose text={`Waiting for ${rollout.waitingFor}`} />} />
          )}
          {rollout.haltedBy && <Note tone="danger" title={whyHalted(rollout)} />}
          <Card title="Deployments">
            <Items items={rollout.items} />
            <Pager
              of="deployments"
              turnTo={turnTo}
              page={{
                items: rollout.items,
                number,
                last: Math.ceil(rollout.counts.total / ITEMS_ON_A_PAGE),
                skipped: (number - 1) * ITEMS_ON_A_PAGE,
                total: rollout.counts.total,
              }}
            />
          </Card>
          <Details rollout={rollout} />
        </Page>
      )}
    </Loaded>
  );
}

function Items({ items }: Pick<Rollout, 'items'>) {
  return (
    <Table
      label="Deployments"
      rows={items}
      keyOf={({ deployment }) => deployment}
      columns={[
        {
          title: 'Deployment',
          role: 'lead',
          cell: ({ deployment }) => <Link href={pages.deployment(deployment)}>{deployment}</Link>,
        },
        { title: 'Status', cell: ({ status }) => <Status is={status} /> },
        {
          title: 'Note',
          cell: ({ error, waitingFor }) =>
            error ? <Prose text={problemText(error)} /> : waitingFor && `Waiting for ${waitingFor}`,
        },
        {
          title: 'Last operation',
          cell: ({ operations }) =>
            operations.slice(-1).map((id) => (
              <Link key={id} href={pages.operation(id)}>
                View
              </Link>
            )),
        },
      ]}
    />
  );
}

function Details({ rollout }: { rollout: Rollout }) {
  const { steps, batchSize, pause, createdAt, actor, reason, startAt, endedAt } = rollout;
  return (
    <Card title="Details">
      <Facts
        of={{
          Steps: steps.map(({ action, details }, index) => (
            <p key={index}>
              {titleOf(action)} {details && <span className="muted">({details})</span>}
            </p>
          )),
          Batches: `${batchSize} at a time${pause ? `, ${pause} apart` : ''}`,
          'Halts after': rolloutLimits(rollout),
          Asked: (
            <>
              <Moment at={createdAt} />, by {actor}
            </>
          ),
          Reason: reason && <Prose text={reason} />,
          Start: startAt && <Moment at={startAt} />,
          Since:
            rollout.interventions.length > 0 &&
            rollout.interventions.map(({ kind, actor, at, reason }, index) => (
              <p key={index}>
                {phraseOf(kind)} <Moment at={at} />, by {actor}
                {reason && `: ${reason}`}
              </p>
            )),
          Ended: endedAt && <Moment at={endedAt} />,
        }}
      />
    </Card>
  );
}
