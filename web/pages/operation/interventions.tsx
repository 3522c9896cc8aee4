// What a person can do about an operation: approve, reject, cancel, retry or resolve it.
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Deployment, Operation } from '../../../client/index.ts';
import { NOTHING_SHOWN } from '../../../client/plans.ts';
import type { Me } from '../../../model/teams.ts';
import { api } from '../../data/api.ts';
import { deploymentQuery } from '../../data/queries.ts';
import { holds, useMe } from '../../session/me.ts';
import { Button } from '../../ui/button.tsx';
import { textIn } from '../../ui/typed.ts';
import { isKeptDisk } from '../../words/names.ts';
import { InterventionDialog, type Question } from './intervention-dialog.tsx';
import { resolving } from './resolving.ts';

interface Intervention extends Question {
  isPrimary?: boolean;
  isOffered: (operation: Operation, me: Me) => boolean;
}

const reason = { path: 'reason', label: 'Reason (optional)' };
const mayDecide = ({ lapsesAt, team, requestedBy }: Operation, me: Me) =>
  lapsesAt !== null && requestedBy !== me.principal && holds(me, 'approver', team);

const interventions: Intervention[] = [
  {
    verb: 'Approve',
    explanation: 'You approve this plan. Nothing is lost that it does not show.',
    plan: (id) => api.planApproval(id),
    confirmation: 'You approved it.',
    isPrimary: true,
    fields: [reason],
    isOffered: mayDecide,
    send: (id, typed, planId) => api.approve(id, { reason: textIn(typed.reason), planId }),
  },
  {
    verb: 'Reject',
    explanation: 'Whoever asked sees your reason.',
    confirmation: 'You rejected it.',
    fields: [reason],
    isOffered: mayDecide,
    send: (id, typed) => api.reject(id, { reason: textIn(typed.reason) }),
  },
  {
    verb: 'Cancel operation',
    explanation:
      'Tenure makes no new call, and asks the platform to stop. What is done already is not undone.',
    isOffered: ({ done, team }, me) => !done && holds(me, 'operator', team),
    send: (id) => api.cancel(id),
  },
  {
    verb: 'Retry',
    explanation: 'A new operation carries on from where this one stopped. Nothing is made twice.',
    isPrimary: true,
    plan: (id) => api.planRetry(id),
    repeats: true,
    // One that has been retried leads on through its retry, unless it was resolved since.
    isOffered: ({ retryable, retriedBy, resolution, error, team }, me) =>
      retryable &&
      (!retriedBy || resolution !== null) &&
      error?.code !== 'superseded' &&
      holds(me, 'operator', team),
    send: (id, _, planId = NOTHING_SHOWN) => api.retry(id, { planId }),
  },
];

const mayResolve = ({ id, error, resolution }: Operation, me: Me, deployment?: Deployment) =>
  me.isAdmin &&
  !resolution &&
  (error?.code === 'outcome-unknown' || deployment?.unresolved.some(({ operationId }) => operationId === id));

export function Interventions({ operation }: { operation: Operation }) {
  const me = useMe();
  const [chosen, choose] = useState<Question>();
  // A call whose outcome is unknown is listed on the deployment.
  const hasFailed = operation.error !== null && !isKeptDisk(operation.deployment);
  const { data: deployment, isLoading } = useQuery({
    ...deploymentQuery(operation.deployment),
    enabled: hasFailed,
  });
  return (
    <>
      {interventions
        .filter(({ isOffered }) => isOffered(operation, me))
        .map((intervention) => (
          <Button
            key={intervention.verb}
            look={intervention.isPrimary ? 'primary' : 'plain'}
            onClick={() => choose(intervention)}
          >
            {intervention.verb}
          </Button>
        ))}
      {!isLoading && mayResolve(operation, me, deployment) && (
        <Button onClick={() => choose(resolving(operation, deployment))}>Resolve</Button>
      )}
      {chosen && (
        <InterventionDialog operation={operation} question={chosen} close={() => choose(undefined)} />
      )}
    </>
  );
}
