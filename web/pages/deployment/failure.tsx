// What went wrong with a deployment, and the ways on from there.
import { useMutation, useQuery } from '@tanstack/react-query';
import type { Deployment } from '../../../client/index.ts';
import { api, readAgain } from '../../data/api.ts';
import { lastProvisionQuery } from '../../data/queries.ts';
import { holds, useMe } from '../../session/me.ts';
import { Button } from '../../ui/button.tsx';
import { Note } from '../../ui/note.tsx';
import { ErrorNote } from '../../ui/states.tsx';
import { Prose, Relative } from '../../ui/time.tsx';
import { problemText } from '../../words/advice.ts';
import { titleOf } from '../../words/names.ts';
import { EditAgain } from '../create/again.tsx';
import { ToOperation } from './to-operation.tsx';

const unbuilt = {
  failed: { tone: 'danger', title: 'The provision failed. Retry, or destroy the deployment' },
  rejected: {
    tone: 'neutral',
    title: 'The provision was rejected. Retry to ask again, or destroy the deployment',
  },
  cancelled: { tone: 'neutral', title: 'The provision was cancelled. Retry, or destroy the deployment' },
} as const;

export function Failure({ deployment }: { deployment: Deployment }) {
  const { status, failure, queue } = deployment;
  const isUnbuilt = status === 'failed' || status === 'rejected' || status === 'cancelled';
  // Dismissing a failed provision would change nothing, since its status says the same.
  const isToldByStatus = isUnbuilt && failure?.action === 'provision';
  return (
    <>
      {isUnbuilt && queue.length === 0 && <Unbuilt deployment={deployment} status={status} />}
      {failure && !isToldByStatus && failure.remedy?.kind !== 'run-hooks' && (
        <FailedOperation deployment={deployment} failure={failure} />
      )}
    </>
  );
}

function Unbuilt({ deployment, status }: { deployment: Deployment; status: keyof typeof unbuilt }) {
  const provision = useQuery(lastProvisionQuery(deployment.name)).data;
  return (
    <Note
      {...unbuilt[status]}
      {...(deployment.whyNoRetry && {
        title: 'This deployment was not finished. Destroy it, and create it again',
      })}
      actions={
        <>
          {provision && <ToOperation id={provision.id} />}
          <EditAgain deploymentId={deployment.id} />
        </>
      }
    >
      {provision?.error && <Prose text={problemText(provision.error)} remedy={provision.error.remedy} />}
    </Note>
  );
}

function FailedOperation({
  deployment: { name, id, team },
  failure: { operationId, action, at, detail, remedy, isOversized },
}: {
  deployment: Deployment;
  failure: NonNullable<Deployment['failure']>;
}) {
  const mayDismiss = holds(useMe(), 'operator', team);
  const dismissal = useMutation({
    mutationFn: () => api.patch(name, { failure: null }, { ifMatch: id }),
    onSuccess: readAgain,
  });
  return (
    <>
      <Note
        tone="danger"
        title={
          <>
            {isOversized ? 'The deployment turned out larger than declared' : `${titleOf(action)} failed`}{' '}
            <Relative at={at} />
          </>
        }
        actions={
          <>
            <ToOperation id={operationId} />
            {mayDismiss && (
              <Button isBusy={dismissal.isPending} onClick={() => dismissal.mutate()}>
                Dismiss the failure
              </Button>
            )}
          </>
        }
      >
        <Prose text={detail} remedy={remedy} />
      </Note>
      {dismissal.error && <ErrorNote error={dismissal.error} />}
    </>
  );
}
