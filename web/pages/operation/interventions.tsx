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

interface Intervention extends Question {
  isPrimary?: boolean;
  isOffered: (operation: Operation, me: Me, deployment?: Deployment) => boolean;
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
    explanation: 'It makes no new call, and asks the platform to stop. What is done already is not undone.',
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
  {
    verb: 'Resolve',
    isFinal: true,
    explanation:
      'Look on the platform first. Saying wrongly that nothing was made lets a retry make it twice.',
    fields: [
      {
        path: 'outcome',
        label: 'What happened',
        isRequired: true,
        options: [
          { value: '', text: 'Choose…' },
          { value: 'made', text: 'It was made' },
          { value: 'not-made', text: 'It was not made' },
        ],
      },
      { path: 'platformId', label: 'Platform id of what was made' },
      { path: 'call', label: 'Which call', hint: 'Only if the operation left several.' },
      reason,
    ],
    isOffered: ({ id, error, resolution }, me, deployment) =>
      me.isAdmin &&
      !resolution &&
      (error?.code === 'outcome-unknown' ||
        (deployment?.unresolved ?? []).some(({ operationId }) => operationId === id)),
    send: (id, typed) =>
      api.resolve(id, {
        outcome: typed.outcome === 'made' ? 'made' : 'not-made',
        platformId: textIn(typed.platformId),
        call: textIn(typed.call),
        reason: textIn(typed.reason),
      }),
  },
];

export function Interventions({ operation }: { operation: Operation }) {
  const me = useMe();
  const [chosen, choose] = useState<Intervention>();
  // A call whose outcome is unknown is listed on the deployment.
  const hasFailed = operation.error !== null && !isKeptDisk(operation.deployment);
  const deployment = useQuery({ ...deploymentQuery(operation.deployment), enabled: hasFailed }).data;
  return (
    <>
      {interventions
        .filter(({ isOffered }) => isOffered(operation, me, deployment))
        .map((intervention) => (
          <Button
            key={intervention.verb}
            look={intervention.isPrimary ? 'primary' : 'plain'}
            onClick={() => choose(intervention)}
          >
            {intervention.verb}
          </Button>
        ))}
      {chosen && (
        <InterventionDialog operation={operation} question={chosen} close={() => choose(undefined)} />
      )}
    </>
  );
}
