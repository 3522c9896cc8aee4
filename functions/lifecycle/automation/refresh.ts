// Reads deployments again, with no state machine and no slot.
import pLimit from 'p-limit';
import { Refusal } from '../../../model/problem.ts';
import type { DeploymentRecord } from '../../../model/records.ts';
import type { RefreshJob } from '../../../model/workflow.ts';
import { digest } from '../../rules/digest.ts';
import { noteDrift } from '../../rules/drift/compare.ts';
import { recordObservation } from '../../rules/inventory/inventory.ts';
import { noteStale, noteUnreadable } from '../../rules/status/unreadable.ts';
import { rereadDuplicates, seekLostCreates } from '../step/duplicates.ts';
import { followRename } from '../endpoints/rename.ts';
import { withoutSecrets } from '../store/payload.ts';
import { TryLater } from '../ports/adapter.ts';
import { secretsOf } from '../admission/desired-spec.ts';
import { adapterFor, findEndpoint, type Services } from '../services.ts';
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
  const { value: record, version } = stored;
  if (
    record.gone ||
    record.queue.length > 0 ||
    record.inventory.length + record.lostCreates.length + record.duplicates.length === 0
  )
    return;

  const [at, before] = [clock.now(), digest(record.observed)];
  try {
    await followRename(services, record);
    await rereadDuplicates(services, record);
    await seekLostCreates(services, record);
    if (record.inventory.length > 0)
      recordObservation(record, await adapterFor(services, record).observe(), at, 'refresh');
    record.unreadable = undefined;
    noteDrift(record, at);
  } catch (error) {
    const isExpected = error instanceof Refusal || error instanceof TryLater;
    if (!isExpected) services.log.error('A refresh failed', { deployment: name, error });
    const reason = isExpected
      ? withoutSecrets(error.message, { secrets: await secretsOf(services, record) })
      : 'The log of the refresh function has the cause.';
    // A fault of our own, such as being shut down, says nothing of the platform. It is news only if it lasts.
    if (isExpected) noteStale(record, at, reason);
    noteUnreadable(record, at, error, reason);
  }
  // A schedule that is enforced, and the platform's own lease, go by what was seen.
  if (digest(record.observed) !== before) record.reviewAt = at;
  if (await store.deployments.write(record, version)) await settle(services, record);
}
