// Reads deployments again, with no state machine and no slot.
import pLimit from 'p-limit';
import type { Endpoint } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Refusal } from '../../../model/problem.ts';
import type { RefreshJob } from '../../../model/workflow.ts';
import { manifestOf } from '../../platforms/manifests.ts';
import { digestOfGlimpse, isAsLastRead } from '../../rules/automation/glimpses.ts';
import { digest } from '../../rules/digest.ts';
import { noteDrift } from '../../rules/drift/compare.ts';
import { recordObservation } from '../../rules/inventory/observations.ts';
import { withoutSecrets } from '../../rules/operations/redaction.ts';
import { dueAt, revised } from '../../rules/revise.ts';
import { platformIdOf } from '../../rules/status/status.ts';
import { noteStale, noteUnreadable } from '../../rules/status/unreadable.ts';
import { byTime } from '../../rules/time.ts';
import { rereadDuplicates, seekLostCreates } from '../step/duplicates.ts';
import { followRename } from '../endpoints/rename.ts';
import { Draft } from '../store/draft.ts';
import { secretsOf } from '../store/payload.ts';
import { TryLater } from '../ports/adapter.ts';
import { mendPointers } from '../search/filing.ts';
import { adapterOn, connectTo, findEndpoint, type Services } from '../services.ts';
import { settle } from '../queue/settle.ts';

/** At a few seconds each, this many fit in one invocation. */
const MOST_IN_A_JOB = 250;
/** Where a listing spares most of the reads. Their names fit in the 256 KB that an invocation takes. */
const MOST_IN_A_LISTED_JOB = 2000;
/** A page holds over 100, so a longer listing would save little against reading each deployment. */
const MOST_LISTED_FOR_EACH = 50;
/** Of an endpoint's `concurrency`, so that operations keep most of its attention. */
const SHARE = 1 / 4;

/** Each endpoint has jobs of its own, so that one that is down delays no other. */
export function refreshJobs(records: DeploymentRecord[]): RefreshJob[] {
  // If a job runs out of time, it is those that were read most lately that wait.
  const inTurn = records.toSorted((a, b) =>
    byTime(a.observed.at ?? a.createdAt, b.observed.at ?? b.createdAt),
  );
  return [...new Set(inTurn.map(({ endpoint }) => endpoint))].flatMap((endpoint) => {
    const own = inTurn.filter((record) => record.endpoint === endpoint);
    const isListed = own.every(({ platform }) => manifestOf(platform)?.listsFleet);
    // Jobs are of one size, since a small remainder would not be worth a listing and would be read by id.
    const jobs = Math.ceil(own.length / (isListed ? MOST_IN_A_LISTED_JOB : MOST_IN_A_JOB));
    return Array.from({ length: jobs }, (_, job) => ({
      endpoint,
      deployments: own.filter((_, place) => place % jobs === job).map(({ name }) => name),
    }));
  });
}

export async function refreshAll(services: Services, job: RefreshJob): Promise<void> {
  const endpoint = findEndpoint(services, job.endpoint);
  const listing = endpoint && (await listingOf(services, endpoint, job.deployments.length));
  await pLimit(Math.ceil((endpoint?.concurrency ?? 1) * SHARE)).map(job.deployments, (deployment) =>
    refresh(services, deployment, listing).catch((error: unknown) =>
      services.log.error('A refresh failed', { deployment, error }),
    ),
  );
}

/** Answers with the digest of what the listing shows of a deployment, if that is all of it. */
type Listing = (record: DeploymentRecord) => string | undefined;

async function listingOf(
  services: Services,
  endpoint: Endpoint,
  count: number,
): Promise<Listing | undefined> {
  if (count < 2) return undefined;
  try {
    const glimpses = await connectTo(services, endpoint).glance?.(count * MOST_LISTED_FOR_EACH);
    return (record) => digestOfGlimpse(record, glimpses?.get(platformIdOf(record) ?? ''), endpoint.url);
  } catch (error) {
    // Each deployment is then read by its id, which also notes what is wrong.
    if (!(error instanceof Refusal || error instanceof TryLater))
      services.log.error('A listing failed', { endpoint: endpoint.name, error });
    return undefined;
  }
}

/** It skips a deployment that is held, and saves only if nobody has written since it began. */
async function refresh(services: Services, name: string, listing?: Listing): Promise<void> {
  const { store, clock } = services;
  const stored = await store.deployments.read(name);
  if (!stored) return;
  const { gone, observed, work } = stored.value;
  const things = observed.inventory.length + work.lostCreates.length + observed.duplicates.length;
  if (gone || work.queue.length > 0 || things === 0) return;

  const isSame = (record: DeploymentRecord) => digest(record.observed.latest) === digest(observed.latest);
  const [draft, at] = [new Draft(stored.value), clock.now()];
  if (observed.latest && isAsLastRead(stored.value, listing?.(stored.value), at)) {
    draft.apply(recordObservation, observed.latest, at, 'refresh');
    draft.apply(revised, { observed: { glimpse: observed.glimpse, unreadable: undefined } });
    draft.apply(noteDrift, at);
  } else {
    await readAgain(services, draft, at).catch((error: unknown) => noteFailure(services, draft, at, error));
    // After a change the listing may be from before it or after it, and so vouches for nothing.
    const listed = draft.record.observed.at === at && isSame(draft.record) && listing?.(draft.record);
    if (listed) draft.apply(revised, { observed: { glimpse: { digest: listed, readAt: at } } });
  }
  // A schedule that is enforced, and the platform's own lease, go by what was seen.
  if (!isSame(draft.record)) draft.apply(dueAt, at);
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
