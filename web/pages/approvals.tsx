import { useQuery } from '@tanstack/react-query';
import { CheckCheck } from 'lucide-react';
import { Link } from 'wouter';
import type { Operation } from '../../client/index.ts';
import { pages } from '../../model/web-console.ts';
import { approvalsQuery } from '../data/queries.ts';
import { Card, Facts, Page } from '../ui/layout.tsx';
import { Paged } from '../ui/pager.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Prose, Relative } from '../ui/time.tsx';
import { headingOf, subjectOf } from '../words/names.ts';
import { Interventions } from './operation/interventions.tsx';
import { TwoApprovers } from './operation/remarks.tsx';

export function ApprovalsPage() {
  return (
    <Page title="Approvals" lead="Requests that wait for a yes or a no. Nobody approves their own.">
      <Loaded query={useQuery(approvalsQuery)}>
        {(waiting) =>
          waiting.length === 0 ? (
            <Empty icon={CheckCheck} title="Nothing is waiting" />
          ) : (
            <Paged items={waiting} size={10} of="requests">
              {(shown) => shown.map((operation) => <Request key={operation.id} operation={operation} />)}
            </Paged>
          )
        }
      </Loaded>
    </Page>
  );
}

function Request({ operation }: { operation: Operation }) {
  const { id, deployment, details, actor, team, reason, createdAt, lapsesAt, waitingFor } = operation;
  return (
    <Card title={headingOf(operation)} actions={<Interventions operation={operation} />}>
      <Facts
        of={{
          'Asks for': details,
          Asked: (
            <>
              <Relative at={createdAt} />, by {actor}
            </>
          ),
          Reason: reason && <Prose text={reason} />,
          Team: team,
          'Waiting for': !lapsesAt && waitingFor,
          Lapses: lapsesAt && <Relative at={lapsesAt} />,
        }}
      />
      <TwoApprovers operation={operation} />
      <p className="inline">
        <Link href={pages.operation(id)}>View the operation</Link> ·{' '}
        <Link href={pages.deployment(deployment)}>View {subjectOf(deployment)}</Link>
      </p>
    </Card>
  );
}
