// What people can do with a rollout: start it, cancel it and resume it.
import pLimit from 'p-limit';
import type { ActionRequest } from '../../../model/actions.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import type {
  Rollout,
  RolloutCancellation,
  RolloutPlan,
  RolloutRequest,
  RolloutResumption,
} from '../../../model/rollout.ts';
import type { MemberRecord, Requester, RolloutRecord, Round } from '../../../model/records/rollout.ts';
import { freezesOn } from '../../rules/automation/freezes.ts';
import { digest } from '../../rules/digest.ts';
import { planChanged } from '../../rules/files/plan.ts';
import { checkNotPast } from '../../rules/leases/terms.ts';
import { fieldDetails } from '../../rules/plan/details.ts';
import { batchOf, cancelled, resumed } from '../../rules/rollouts/course.ts';
import { checkRole } from '../../rules/teams/rights.ts';
import { latestOf } from '../../rules/time.ts';
import { listPauses } from '../automation/pauses.ts';
import type { Services } from '../services.ts';
import { launch } from './executions.ts';
import { planRollout } from './plan.ts';
import { owedFrom, requireRollout, showRollout } from './read.ts';
import { ITEMS_AT_A_TIME } from './select.ts';

/** They are written again with every batch. */
const LONGEST_STEPS = 32 * 1024;
/** Whoever names a start time cares when it happens, and would not have the night's reboots done at noon. */
const DELAY_WITH_A_START = '1h';

async function check(services: Services, request: RolloutRequest) {
  if (request.startAt) checkNotPast('startAt', request.startAt, services.clock.now());
  if (JSON.stringify(request.steps).length > LONGEST_STEPS)
    throw invalidInput({ path: 'steps', message: 'Must be at most 32 KiB in all.' });
  return planRollout(services, request);
}

export async function previewRollout(services: Services, request: RolloutRequest): Promise<RolloutPlan> {
  return (await check(services, request)).plan;
}

/** An override is of the freezes that hold as the round begins. One that is declared later holds it like any other. */
async function newRound(services: Services, { name, principal, groups }: Requester, begins: string) {
  const { override: reason, rights } = services;
  const pauses = reason === undefined ? [] : await listPauses(services);
  const freezes = pauses.flatMap((pause) => freezesOn(pause, [pause], begins)).map(({ since }) => since);
  if (freezes.length > 0 && !rights.isAdmin)
    throw new Refusal('forbidden', 'Only an administrator may override a freeze.');
  const override = reason !== undefined && freezes.length > 0 ? { reason, freezes } : undefined;
  return { requester: { name, principal, groups }, override, batchesEnded: 0, failures: 0 };
}

function describeStep({ action, reason, ...fields }: ActionRequest) {
  const machines =
    'machines' in fields
      ? fields.machines?.map((each) => (typeof each === 'string' ? each : each.name))
      : undefined;
  return {
    action,
    details: fieldDetails({ ...fields, machines })
      .join('; ')
      .slice(0, 500),
  };
}

export async function startRollout(
  services: Services,
  request: RolloutRequest,
  requester: Requester,
  identity: string[] = [services.randomId()],
): Promise<Rollout> {
  const { store, encryptor } = services;
  const id = digest('rollout', identity);
  // A client plans before each sending, and the first request's own work gives its repeat another plan.
  const asked = digest({ ...request, planId: undefined });
  if (!(await store.rollouts.get(id))) {
    // A plain digest would let someone guess at a password in the steps.
    const requestDigest = await encryptor.encrypt(asked, `request-digest#${id}`);
    await store.rollouts.write({ id, requestDigest, ...(await draft(services, request, requester)) }, 0);
  }

  const rollout = await requireRollout(services, id);
  if ((await encryptor.decrypt(rollout.requestDigest, `request-digest#${id}`)) !== asked) {
    const detail = `This Idempotency-Key was used for a different request, rollout ${id}. Use a new key.`;
    throw new Refusal('idempotency-key-reused', detail);
  }
  await launch(services, rollout);
  return showRollout(services, id);
}

/** Files the members, which nothing reads until the rollout itself is saved. */
async function draft(
  services: Services,
  request: RolloutRequest,
  requester: Requester,
): Promise<Omit<RolloutRecord, 'id' | 'requestDigest'>> {
  const { store, clock, encryptor } = services;
  const { steps, batchSize, pause, maxFailures = 0, startAt, reason } = request;
  const { plan, members: planned } = await check(services, request);
  if (request.planId && request.planId !== plan.planId) throw planChanged('Nothing was started.');
  const createdAt = clock.now();
  const round = await newRound(services, requester, startAt ?? createdAt);

  const membersId = services.randomId();
  const members = planned.map(({ shown, ...member }, position): MemberRecord => {
    return { ...member, membersId, position, status: 'pending', round: 1, step: 0, tries: 0, operations: [] };
  });
  await pLimit(ITEMS_AT_A_TIME).map(members, (member) => store.members.write(member, 0));
  return {
    membersId,
    createdAt,
    actor: requester.name,
    reason,
    teams: [...new Set(members.map(({ team }) => team))],
    steps: steps.map(describeStep),
    requests: await encryptor.encrypt(JSON.stringify(steps), `steps#${membersId}`),
    batchSize,
    pause,
    maxFailures,
    maxDelay: request.maxDelay ?? (startAt && DELAY_WITH_A_START),
    startAt,
    round: { ...round, number: 1, retriesFailed: false },
    batch: batchOf(members.slice(0, batchSize), startAt ?? createdAt),
    counts: { total: members.length, succeeded: 0, failed: 0 },
    attempt: 1,
    interventions: [],
  };
}

async function intervene(
  services: Services,
  id: string,
  decide: (rollout: RolloutRecord) => RolloutRecord | Promise<RolloutRecord>,
): Promise<Rollout> {
  for (const team of (await requireRollout(services, id)).teams) checkRole(services.rights, 'operator', team);
  await launch(services, await services.store.rollouts.update(id, decide));
  return showRollout(services, id);
}

export function cancelRollout(
  services: Services,
  id: string,
  { reason }: RolloutCancellation,
): Promise<Rollout> {
  return intervene(services, id, (rollout) => {
    const { end } = rollout;
    if (end && end.status !== 'cancelled')
      throw new Refusal('wrong-state', `Rollout ${id} has already ended: it ${end.status}.`);
    return cancelled(rollout, { actor: services.rights.name, at: services.clock.now(), reason });
  });
}

/** From here on it acts as whoever resumes it, so that nobody can borrow another person's rights. */
export function resumeRollout(
  services: Services,
  id: string,
  { retryFailed: retriesFailed = false, reason }: RolloutResumption,
  requester: Requester,
): Promise<Rollout> {
  return intervene(services, id, async (rollout) => {
    const { end, round: last, counts, startAt } = rollout;
    if (!end && last.isCancelled)
      throw new Refusal(
        'wrong-state',
        `Rollout ${id} is still being cancelled. Resume it once it has ended.`,
      );
    // A repeat of this request finds it running.
    if (!end && last.number > 1 && last.retriesFailed === retriesFailed) return rollout;
    if (!end) throw new Refusal('wrong-state', `Rollout ${id} has not ended, so there is nothing to resume.`);

    const first = await owedFrom(services, rollout, { retriesFailed }, 0);
    if (first.length === 0) {
      const advice = counts.failed > 0 ? ' To try again where it failed, ask for those to be retried.' : '';
      throw new Refusal('wrong-state', `Rollout ${id} has already worked on every deployment.${advice}`);
    }
    if (!rollout.requests)
      throw new Refusal('wrong-state', `The steps of rollout ${id} are no longer kept. Start a new one.`);
    const at = services.clock.now();
    const begins = latestOf(at, startAt);
    const round: Round = {
      ...(await newRound(services, requester, begins)),
      number: last.number + 1,
      retriesFailed,
    };
    return resumed(rollout, round, batchOf(first, begins), { actor: requester.name, at, reason });
  });
}
