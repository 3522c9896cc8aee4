// What would make a bulk action wait, or undo it.
import { useQueries, useQuery } from '@tanstack/react-query';
import type { Deployment, Operation } from '../../../client/index.ts';
import type { ActionName } from '../../../model/actions.ts';
import { approvalsQuery, schedulesQuery, teamQuery } from '../../data/queries.ts';
import { Note } from '../../ui/note.tsx';
import { ErrorNote } from '../../ui/states.tsx';
import { Names } from './names.tsx';

/** The request for this action that already waits for an approver. */
export const waitingIn = (requests: Operation[], action: ActionName, { id }: Deployment) =>
  requests.find((request) => request.deploymentId === id && request.action === action && request.lapsesAt);

/** `areKnown` is false until all that they depend on has been read, or has failed to be. */
export function useBulkWarnings(action: ActionName, deployments: Deployment[]) {
  const teams = useQueries({ queries: [...new Set(deployments.map(({ team }) => team))].map(teamQuery) });
  const requests = useQuery(approvalsQuery);
  const schedules = useQuery(schedulesQuery);
  const queries = [...teams, requests, schedules];
  const error = queries.find(({ isError }) => isError)?.error;

  const waiting = deployments.filter((one) => waitingIn(requests.data ?? [], action, one));
  const guarded = deployments.filter(
    (one) =>
      !waiting.includes(one) &&
      teams.some(({ data }) => data?.name === one.team && data.approvals.includes(action)),
  );
  const enforced = deployments.filter(
    ({ schedule }) =>
      action !== 'extend-lease' && schedules.data?.some(({ name, enforce }) => enforce && name === schedule),
  );
  return {
    areKnown: queries.every(({ isPending }) => !isPending),
    warnings: (
      <>
        {error && <ErrorNote error={error} />}
        {guarded.length > 0 && (
          <Note tone="info" title={`${guarded.length} will wait for an approver`}>
            <Names of={guarded} />
          </Note>
        )}
        {waiting.length > 0 && (
          <Note
            tone="info"
            title={`${waiting.length} already waiting for an approver, and not asked for again`}
          >
            <Names of={waiting} />
          </Note>
        )}
        {enforced.length > 0 && (
          <Note tone="warning" title={`${enforced.length} on an enforced schedule`}>
            <Names of={enforced} />
            <p>
              If this goes against the schedule, it is undone within minutes. To hold the schedule off, change
              the power on the deployment’s own page.
            </p>
          </Note>
        )}
      </>
    ),
  };
}
