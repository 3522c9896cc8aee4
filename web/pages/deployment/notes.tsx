// What someone arriving at a deployment has to know before anything else.
import { useQuery } from '@tanstack/react-query';
import type { Deployment } from '../../../client/index.ts';
import { lastMachinesText, PAUSED } from '../../../client/wording.ts';
import { countOf } from '../../../model/wording.ts';
import { operationQuery } from '../../data/queries.ts';
import { Note } from '../../ui/note.tsx';
import { Prose, Relative } from '../../ui/time.tsx';
import { titleOf } from '../../words/names.ts';
import { isGone } from '../concerns.ts';
import { Failure } from './failure.tsx';
import { ToOperation } from './to-operation.tsx';

const MOST_PENDING_SHOWN = 3;

export function Notes({ deployment }: { deployment: Deployment }) {
  const { status, endpoint, queue, pending, unresolved, stale, whyOff, paused, lease, actions, management } =
    deployment;
  const canBeRevived = status === 'expired' && management === 'full' && actions.includes('extend-lease');
  if (isGone(deployment))
    return (
      <Note tone="neutral" title={`This deployment has been ${status}. Only its history is left here.`}>
        {deployment.lastMachines.length > 0 && `It last had ${lastMachinesText(deployment)}.`}
      </Note>
    );
  return (
    <>
      {queue[0] && <UnderWay id={queue[0]} behind={queue.length - 1} />}
      {pending.slice(0, MOST_PENDING_SHOWN).map((id) => (
        <UnderWay key={id} id={id} behind={0} />
      ))}
      <Failure deployment={deployment} />
      {status === 'missing' && (
        <Note tone="danger" title={`Someone has deleted it on ${endpoint}`}>
          Destroying it closes the record.
        </Note>
      )}
      {unresolved.map(({ operationId, call, summary }) => (
        <Note
          key={call}
          tone="danger"
          title="The outcome of a call is unknown"
          actions={<ToOperation id={operationId} />}
        >
          {summary}
        </Note>
      ))}
      {deployment.duplicates.map(({ kind, name, platformId }) => (
        <Note key={platformId} tone="warning" title={`A lost answer left an extra ${kind}, ${name}`}>
          Its id is {platformId}. Destroying this deployment deletes it too.
        </Note>
      ))}
      {stale && (
        <Note tone="warning" title="The platform cannot be read, so this is as it was last seen">
          <Prose text={stale.reason} remedy={stale.remedy} /> That began <Relative at={stale.since} />.
        </Note>
      )}
      {paused && (
        <Note tone="warning" title="An administrator has paused its lease and its schedule">
          {PAUSED}
        </Note>
      )}
      {lease.heldBecause && (
        <Note tone="warning" title="Why it is not being destroyed">
          <Prose text={lease.heldBecause} remedy={lease.remedy} />
        </Note>
      )}
      {whyOff && (
        <Note tone="neutral" title="Why it is off">
          <Prose text={whyOff} /> {canBeRevived && 'Extending the lease starts it again.'}
        </Note>
      )}
    </>
  );
}

function UnderWay({ id, behind }: { id: string; behind: number }) {
  const operation = useQuery(operationQuery(id)).data;
  if (!operation) return null;
  const { action, status, waitingFor } = operation;
  const isWaiting = status === 'awaiting-approval';
  return (
    <Note
      tone={isWaiting ? 'warning' : 'info'}
      title={`${titleOf(action)} ${isWaiting ? 'awaits approval' : 'is under way'}`}
      actions={<ToOperation id={id} />}
    >
      {waitingFor && `Waiting for ${waitingFor}. `}
      {behind > 0 && `${countOf(behind, 'other request')} will follow.`}
    </Note>
  );
}
