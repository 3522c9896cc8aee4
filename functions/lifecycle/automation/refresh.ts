// Reads deployments again, with no state machine and no slot.
import pLimit from 'p-limit';
import type { DeploymentRecord } from '../../../model/deployment-record.ts';
import { Refusal } from '../../../model/problem.ts';
import type { RefreshJob } from '../../../model/workflow.ts';
import { digest } from '../../rules/digest.ts';
import { noteDrift } from '../../rules/drift/compare.ts';
import { recordObservation } from '../../rules/inventory/observations.ts';
import { withoutSecrets } from '../../rules/operations/redaction.ts';
import { dueAt, revised } from '../../rules/revise.ts';
import { noteStale, noteUnreadable } from '../../rules/status/unreadable.ts';
import { rereadDuplicates, seekLostCreates } from '../step/duplicates.ts';
import { followRename } from '../endpoints/rename.ts';
import { Draft } from '../store/draft.ts';
import { secretsOf } from '../store/payload.ts';
import { TryLater } from '../ports/adapter.ts';
import { mendPointers } from '../search/filing.ts';
import { adapterOn, findEndpoint, type Services } from '../services.ts';
import { settle } from '../queue/settle.ts';

/** At a few seconds each, this many fit in one invocation. */
const MOST_IN_A_JOB = 250;
/** Of an endpoint's `concurrency`, so that operations keep most of its attention. */
const SHARE = 1 / 4;

/** Each endpoint has jobs of its own, so that one that is down delays no other. */
export function refreshJobs(records: DeploymentRecord[]): RefreshJob[] {
  const jobs: RefreshJob[] = [];
  for (const { endpoint, name } of records) {
    const job = jobs.findLast((other) => other.endpoint === endpoint);
    if (job && job.deployments.length < MOST_IN_A_JOB) job.deployments.push(name);
    else jobs.push({ endpoint, deployments: [name] });
  }
  return jobs;
}

export async function refreshAll(services: Services, { endpoint, deployments }: RefreshJob): Promise<void> {
  const atATime = Math.ceil((findEndpoint(services, endpoint)?.concurrency ?? 1) * SHARE);
  await pLimit(atATime).map(deployments, (deployment) =>
    refresh(services, deployment).catch((error: unknown) =>
      services.log.error('A refresh failed', { deployment, error }),
    ),
  );
}

/** It skips a deployment that is held, and saves only if nobody has written since it began. */
async function refresh(services: Services, name: string): Promise<void> {
  const { store, clock } = services;
  const stored = await store.deployments.read(name);
  if (!stored) return;
  const { gone, observed, work } = stored.value;
  const things = observed.inventory.length + work.lostCreates.length + observed.duplicates.length;
  if (gone || work.queue.length > 0 || things === 0) return;

  const [draft, at] = [new Draft(stored.value), clock.now()];
  await readAgain(services, draft, at).catch((error: unknown) => noteFailure(services, draft, at, error));
  // A schedule that is enforced, and the platform's own lease, go by what was seen.
  if (digest(draft.record.observed.latest) !== digest(observed.latest)) draft.apply(dueAt, at);
  draft.record = store.deployments.derived(draft.record);
  if (!(await store.deployments.write(draft.record, stored.version))) return;
  await settle(services, draft.record);
  await mendPointers(services, draft.record);
}

async function readAgain(services: Services, draft: Draft, at: string): Promise<void> {
  draft.record = await followRename(services, draft.record);
  await rereadDuplicates(services, draft);
  await seekLostCreates(services, draft);
  if (draft.record.observed.inventory.length > 0)
    draft.apply(recordObservation, await adapterOn(services, draft).observe(), at, 'refresh');
  draft.apply(revised, { observed: { unreadable: undefined } });
  draft.apply(noteDrift, at);
}

async function noteFailure(services: Services, draft: Draft, at: string, error: unknown): Promise<void> {
  if (error instanceof Refusal || error instanceof TryLater) {
    const reason = withoutSecrets(error.message, { secrets: await secretsOf(services, draft.record) });
    draft.apply(noteStale, at, error, reason);
    draft.apply(noteUnreadable, at, error, reason);
    return;
  }
  // A fault of our own, such as being shut down, says nothing of the platform. It is news only if it lasts.
  services.log.error('A refresh failed', { deployment: draft.record.name, error });
  draft.apply(noteUnreadable, at, error, 'The log of the refresh function has the cause.');
}
