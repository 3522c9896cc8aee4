// Keeps the pointers and the tallies true to the records. A record says what was last filed for it, and one that
// has changed since is in the index as unlisted, where the tick and every search find it.
import pLimit from 'p-limit';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { CountedRecord } from '../../../model/search.ts';
import { digest } from '../../rules/digest.ts';
import { revised } from '../../rules/revise.ts';
import { digestOfListing, isListed, pointersOf, shareOf } from '../../rules/search/listing.ts';
import { merged, negated } from '../../rules/search/shares.ts';
import type { Services } from '../services.ts';
import { pointerKey, searchPartitions, tallyShardOf } from '../store/search.ts';

const AT_A_TIME = 25;
/** More than the largest deployment has. */
const MOST_POINTERS = 100_000;
/** Equal to no digest, so the listing is filed again. */
const IN_DOUBT = 'in-doubt';

export async function fileListing(services: Services, seen: DeploymentRecord): Promise<void> {
  if (isListed(seen)) return;
  // Said first, or a crash half way would leave no sign if the record then changed back.
  await doubt(services, seen.name);
  const record = await recount(services, seen.name);
  await repoint(services, record);
  const filed = digestOfListing(record);
  const marked = await services.store.deployments.update(record.name, (latest) => {
    // If someone has filed another listing meanwhile, their writes and these may have crossed.
    const wasAlone = latest.listed === IN_DOUBT || latest.listed === filed;
    return revised(latest, { listed: wasAlone ? filed : IN_DOUBT });
  });
  await fileListing(services, marked);
}

function doubt({ store }: Services, name: string): Promise<DeploymentRecord> {
  return store.deployments.update(name, (latest) => revised(latest, { listed: IN_DOUBT }));
}

/** Answers with the record that it counted. */
async function recount(services: Services, name: string): Promise<DeploymentRecord> {
  const { tallies, counted, deployments } = services.store;
  const deployment = name.toLowerCase();
  const shard = tallyShardOf(deployment);
  let record: DeploymentRecord | undefined;
  await tallies.replace(shard, async (tally) => {
    // One write changes the counts and says whose they were, so no crash can make a change count twice.
    if (tally) await noteCounted(services, tally.last);
    const before = (await counted.get(deployment))?.share;
    record = await deployments.get(deployment);
    const share = record && shareOf(record);
    if (digest(share) === digest(before)) return tally;
    return {
      shard,
      shares: merged([...(tally?.shares ?? []), before && negated(before), share]),
      last: { deployment, share, step: (tally?.last.step ?? 0) + 1 },
    };
  });
  if (!record) throw new Error(`${name} is not in the table.`);
  return record;
}

async function noteCounted({ store }: Services, last: CountedRecord): Promise<void> {
  await store.counted.replace(last.deployment, (noted) => (noted && noted.step >= last.step ? noted : last));
}

async function repoint(services: Services, record: DeploymentRecord): Promise<void> {
  const { pointers } = services.store;
  const { lacking, outgrown } = await comparePointers(services, record);
  const limit = pLimit(AT_A_TIME);
  await limit.map(lacking, (pointer) => pointers.replace(pointer, () => pointer));
  await limit.map(outgrown, (pointer) => pointers.remove(pointer));
}

async function comparePointers({ store }: Services, record: DeploymentRecord) {
  const partition = searchPartitions.pointersTo(record.name);
  const [has, needs] = [await store.pointers.under(partition, { limit: MOST_POINTERS }), pointersOf(record)];
  const teams = new Map(has.map((pointer) => [pointerKey(pointer), pointer.team]));
  const needed = new Set(needs.map(pointerKey));
  return {
    lacking: needs.filter((pointer) => teams.get(pointerKey(pointer)) !== pointer.team),
    outgrown: has.filter((pointer) => !needed.has(pointerKey(pointer))),
  };
}

/** A filing that crossed another and then crashed has left no sign on the record, so only a look finds its harm. */
export async function mendPointers(services: Services, record: DeploymentRecord): Promise<void> {
  const { lacking, outgrown } = await comparePointers(services, record);
  if (lacking.length + outgrown.length > 0) await fileListing(services, await doubt(services, record.name));
}
