import pLimit from 'p-limit';
import type { Page } from '../../../model/api.ts';
import { Name } from '../../../model/fields.ts';
import { Refusal } from '../../../model/problem.ts';
import { MOST_MEMBERS, type Rollout, type RolloutSummary } from '../../../model/rollout.ts';
import type { MemberRecord, RolloutRecord, Round } from '../../../model/records/rollout.ts';
import { isOwed } from '../../rules/rollouts/course.ts';
import { foreseenFailure } from '../../rules/rollouts/members.ts';
import { maySeeRollout, rolloutItem, rolloutSummary } from '../../rules/rollouts/views.ts';
import type { Services } from '../services.ts';
import { memberKey, partitions } from '../store/partitions.ts';
import { pageOf, type Paging } from '../store/paging.ts';
import { ITEMS_AT_A_TIME } from './select.ts';

export async function requireRollout({ store, rights }: Services, id: string): Promise<RolloutRecord> {
  const rollout = Name.safeParse(id).success ? await store.rollouts.get(id) : undefined;
  if (rollout && maySeeRollout(rights, rollout)) return rollout;
  throw new Refusal('not-found', `There is no rollout "${id.slice(0, 80)}".`);
}

function membersFrom({ store }: Services, { membersId }: RolloutRecord, first: number, limit: number) {
  const after = first > 0 ? memberKey(first - 1) : undefined;
  return store.members.under(partitions.membersOf(membersId), { after, limit });
}

/** The next batch: the first members from a position on that a round still has work for. */
export async function owedFrom(
  services: Services,
  rollout: RolloutRecord,
  round: Pick<Round, 'retriesFailed'>,
  first: number,
): Promise<MemberRecord[]> {
  const { batchSize, counts } = rollout;
  const owed: MemberRecord[] = [];
  // A resumed rollout may have thousands to pass over, so each read is longer than the last.
  for (
    let from = first, limit = batchSize;
    owed.length < batchSize && from < counts.total;
    from += limit, limit *= 2
  )
    owed.push(
      ...(await membersFrom(services, rollout, from, limit)).filter((member) => isOwed(member, round)),
    );
  return owed.slice(0, batchSize);
}

export interface Window {
  offset?: number;
  limit?: number;
}

export async function showRollout(
  services: Services,
  id: string,
  { offset = 0, limit = MOST_MEMBERS }: Window = {},
): Promise<Rollout> {
  // In this order, so that a rollout that reads as ended has no member that reads as running.
  const rollout = await requireRollout(services, id);
  const members = await membersFrom(services, rollout, offset, limit);
  const summary = rolloutSummary(rollout, services.rights, services.clock.now());
  // Members can go between the booking and the start, while there is still time to book again without them.
  const items = await pLimit(ITEMS_AT_A_TIME).map(members, async (member) => {
    const item = rolloutItem(member, rollout);
    if (summary.status !== 'scheduled') return item;
    const record = await services.store.deployments.get(member.deployment);
    return { ...item, error: foreseenFailure(member, record, rollout) };
  });
  return { ...summary, items };
}

/** Newest first. */
export function listRollouts(services: Services, paging: Paging): Promise<Page<RolloutSummary>> {
  const { store, rights, clock } = services;
  return pageOf(
    services,
    { index: 'list', pk: partitions.rollouts, descending: true },
    paging,
    async (key) => {
      const rollout = (await store.rollouts.readAt(key))?.value;
      return rollout && maySeeRollout(rights, rollout)
        ? rolloutSummary(rollout, rights, clock.now())
        : undefined;
    },
  );
}
