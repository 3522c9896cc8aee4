import { useMutation, useQueries } from '@tanstack/react-query';
import { CalendarPlus } from 'lucide-react';
import type { ActionRequest, Deployment } from '../../../client/index.ts';
import type { Ask } from '../../actions/offered.ts';
import { act } from '../../data/act.ts';
import { cache } from '../../data/api.ts';
import { useNow } from '../../data/clock.ts';
import { deploymentQuery, operationQuery } from '../../data/queries.ts';
import { useFollow } from '../../shell/following.tsx';
import { Button } from '../../ui/button.tsx';
import { Card } from '../../ui/layout.tsx';
import { ErrorNote } from '../../ui/states.tsx';
import { Moment, Prose } from '../../ui/time.tsx';
import { titleOf } from '../../words/names.ts';
import { DAY_MS, dueText, HOUR_MS, relativeText, spanText } from '../../words/time.ts';
import { endsSoon } from '../concerns.ts';
import { LeaseTimeline } from './lease-timeline.tsx';

const USUAL_DAYS = 7;

/** A week more, or as much as the policy leaves. Nothing, if that is not worth a click. */
function usualExtension({ lease: { expiresAt, extendableUntil } }: Deployment, now: number) {
  const from = Math.max(now, Date.parse(expiresAt ?? ''));
  const roomMs = extendableUntil ? Date.parse(extendableUntil) - from : Infinity;
  if (roomMs < HOUR_MS) return undefined;
  const fits = roomMs > USUAL_DAYS * DAY_MS || !extendableUntil;
  const request: ActionRequest = {
    action: 'extend-lease',
    ...(fits ? { by: `${USUAL_DAYS}d` } : { until: extendableUntil }),
  };
  return { request, text: `Extend by ${spanText(Math.min(roomMs, USUAL_DAYS * DAY_MS))}` };
}

export function Lease({ deployment, ask }: { deployment: Deployment; ask: Ask }) {
  const { lease, next, actions } = deployment;
  const [now, follow] = [useNow(), useFollow()];
  const extend = useMutation({
    mutationFn: (request: ActionRequest) => act(deployment, request),
    // The button stays busy until the new end is shown, so that nobody clicks again for want of seeing it.
    async onSuccess(operation) {
      follow(operation);
      await cache.refetchQueries({ queryKey: deploymentQuery(deployment.name).queryKey });
    },
  });
  const isAsked = useQueries({ queries: deployment.pending.map(operationQuery) }).some(
    ({ data }) => data?.action === 'extend-lease',
  );
  const usual = usualExtension(deployment, now);
  const hasEnded = lease.expiresAt !== null && Date.parse(lease.expiresAt) <= now;

  return (
    <Card
      title="Lease"
      actions={
        actions.includes('extend-lease') && (
          <>
            {usual && !isAsked && (
              <Button
                look={endsSoon(deployment) ? 'primary' : 'plain'}
                icon={CalendarPlus}
                isBusy={extend.isPending}
                onClick={() => extend.mutate(usual.request)}
              >
                {usual.text}
              </Button>
            )}
            <Button onClick={() => ask({ deployment, action: 'extend-lease' })}>Choose how long</Button>
          </>
        )
      }
    >
      {extend.error && <ErrorNote error={extend.error} />}
      {lease.expiresAt ? (
        <>
          <p
            className={`headline ${hasEnded ? 'toned danger' : endsSoon(deployment) ? 'toned warning' : ''}`}
          >
            {hasEnded
              ? `Ended ${relativeText(lease.expiresAt, now)}`
              : `${spanText(Date.parse(lease.expiresAt) - now)} left`}
          </p>
          <LeaseTimeline deployment={deployment} expiresAt={lease.expiresAt} now={now} />
          {!usual && <p className="muted">The lease is as long as the policy allows for now.</p>}
        </>
      ) : (
        <p className="muted">This deployment has no lease, and stays until someone destroys it.</p>
      )}
      {next && (
        <p>
          <strong>
            Next: {titleOf(next.action).toLowerCase()} {dueText(next.at, now)}.
          </strong>{' '}
          <Prose text={next.reason} />
        </p>
      )}
      <PlatformLease deployment={deployment} now={now} />
    </Card>
  );
}

function PlatformLease({ deployment: { lease, management }, now }: { deployment: Deployment; now: number }) {
  const end = lease.platformExpiresAt;
  if (!end) return null;
  if (Date.parse(end) <= now)
    return (
      <p className="toned danger">
        The platform’s own lease ended on <Moment at={end} />.
      </p>
    );
  return (
    <p className="muted small">
      The platform’s own lease, which Tenure {management === 'full' ? 'renews' : 'does not renew'}, runs until{' '}
      <Moment at={end} />.
    </p>
  );
}
