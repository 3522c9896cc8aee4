import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { Link } from 'wouter';
import type { Operation } from '../../../client/index.ts';
import { elapsed, timeTaken } from '../../../client/wording.ts';
import { pages } from '../../../model/web-console.ts';
import { codeOf, readAgain } from '../../data/api.ts';
import { useNow } from '../../data/clock.ts';
import { eventsQuery, operationQuery } from '../../data/queries.ts';
import { Badge, OperationStatus } from '../../ui/badge.tsx';
import { Events } from '../../ui/events.tsx';
import { Card, Facts, Page } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Moment, Prose, Relative } from '../../ui/time.tsx';
import { headingOf, subjectOf } from '../../words/names.ts';
import { NotFound } from '../not-found.tsx';
import { Interventions } from './interventions.tsx';
import { Receipt } from './receipt.tsx';
import { Remarks } from './remarks.tsx';
import { Steps } from './steps.tsx';

export function OperationPage({ id }: { id: string }) {
  const query = useQuery(operationQuery(id));
  const { data: operation, error } = query;
  const status = operation?.status;
  useEffect(() => {
    if (status) readAgain();
  }, [status]);
  if (codeOf(error) === 'not-found') return <NotFound detail={error?.message} />;

  return (
    <Page
      title={operation ? headingOf(operation) : 'Operation'}
      back={
        operation && { href: pages.deployment(operation.deployment), text: subjectOf(operation.deployment) }
      }
      badges={
        operation && (
          <span className="inline" role="status" aria-label="Status">
            <OperationStatus of={operation} />
            {operation.overdue && <Badge tone="warning">Overdue</Badge>}
          </span>
        )
      }
      actions={operation && <Interventions operation={operation} />}
    >
      <Loaded query={query}>{(loaded) => <Account operation={loaded} />}</Loaded>
    </Page>
  );
}

function Account({ operation }: { operation: Operation }) {
  const { id, deployment, deploymentId, receipt, retryOf, lapsesAt, platformRequestIds } = operation;
  const events = useQuery(eventsQuery(deployment, deploymentId));
  return (
    <>
      <Remarks operation={operation} />
      <div className="columns">
        <div className="stack">
          {receipt && receipt.length > 0 && <Receipt lines={receipt} />}
          <Steps operation={operation} />
          <Card title="Events">
            <Loaded query={events}>
              {(all) => <Events events={all.filter(({ operationId }) => operationId === id)} />}
            </Loaded>
          </Card>
        </div>
        <Card title="Details">
          <Facts
            of={{
              'Asks for': operation.details,
              Asked: <Moment at={operation.createdAt} />,
              By: operation.actor,
              Reason: operation.reason && <Prose text={operation.reason} />,
              Team: operation.team,
              [operation.done ? 'Took' : 'So far']: timeTaken(operation) ?? (
                <Stopwatch since={operation.createdAt} />
              ),
              Lapses: lapsesAt && <Relative at={lapsesAt} />,
              'Retry of': retryOf && <Link href={pages.operation(retryOf)}>An earlier operation</Link>,
              Id: <code>{id}</code>,
              'Platform requests': platformRequestIds.length > 0 && (
                <code className="prose">{platformRequestIds.join('\n')}</code>
              ),
            }}
          />
        </Card>
      </div>
    </>
  );
}

function Stopwatch({ since }: { since: string }) {
  return elapsed(useNow(1000) - Date.parse(since));
}
