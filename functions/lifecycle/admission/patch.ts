import type { Deployment, Plan } from '../../../model/api.ts';
import { leasePolicyOf, teamOf } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Refusal } from '../../../model/problem.ts';
import type { DeploymentPatch } from '../../../model/spec.ts';
import { withOverrideNoted } from '../../rules/automation/freezes.ts';
import { passFreeze } from './freezes.ts';
import { digest } from '../../rules/digest.ts';
import { noteDrift } from '../../rules/drift/compare.ts';
import { withEvent } from '../../rules/operations/events.ts';
import { isRepeatedPatch, withPatchNoted } from '../../rules/operations/repeated-patches.ts';
import { settingSentence } from '../../rules/plan/settings-sentences.ts';
import { checkRole } from '../../rules/teams/rights.ts';
import { applyPatch, type Changed } from '../../rules/settings.ts';
import { deletionUnderWay, openOperations, statusOf } from '../../rules/status/status.ts';
import { usageOf } from '../../rules/teams/usage.ts';
import { type Assignment, prepareAssignment } from '../endpoints/assign.ts';
import { leaveEndpoint } from '../endpoints/rename.ts';
import { checkQuota, giveBack, type Growth, moveOf, reserve } from '../teams/quotas.ts';
import { checkIdentity, requireDeployment, viewOf } from '../queries/read.ts';
import { requireSchedule } from '../automation/schedules.ts';
import type { Services } from '../services.ts';
import { settle } from '../queue/settle.ts';
import {
  checkMayFollow,
  checkMayPlace,
  checkMayTakeOver,
  checkMayUse,
  chooseTeam,
} from '../teams/membership.ts';
import { hookFailureOf } from '../../rules/hooks/calls.ts';
import { checkKeepsHooks } from '../../rules/hooks/selection.ts';
import { refusalOfRecycled } from '../../rules/leases/recycling.ts';

export interface Amendment {
  deployment: string;
  patch: DeploymentPatch;
  actor: string;
  ifMatch?: string;
  /** What makes it the same as an earlier one. */
  identity?: string[];
}

/** Changes the record alone. It does not queue, so protecting a deployment beats a destroy that is waiting. */
export async function amend(
  services: Services,
  { deployment, patch, actor, ifMatch, identity }: Amendment,
): Promise<Deployment> {
  const before = await requireDeployment(services, deployment);
  // Before If-Match, since the first of the two has changed the version.
  if (isRepeatedPatch(before, identity, patch)) return viewOf(services, before);
  checkIdentity(deployment, before, ifMatch);
  const checked = await withScheduleChecked(services, before, patch);
  const assign = await prepareAssignment(services, before, patch);
  const override = await checkForFreeze(services, before, change(services, before, checked, assign));
  const arrival = arrivalOf(before, patch);
  if (arrival) await checkMayTakeOver(services, arrival.team, before);
  if (patch.endpoint && patch.endpoint !== before.endpoint)
    await leaveEndpoint(services, before, patch.endpoint);
  if (arrival) await reserve(services, moveOf(before), arrival);
  const saving = services.store.deployments.update(deployment, (stored) => {
    if (isRepeatedPatch(stored, identity, patch)) return stored;
    checkIdentity(deployment, stored, ifMatch ?? before.id);
    const { record, changes } = change(services, withPatchNoted(stored, identity, patch), checked, assign);
    if (changes.length === 0) return record;
    const at = services.clock.now();
    const message = changes.map(settingSentence).join(' ');
    const told = withEvent(withOverrideNoted(record, override, at), {
      type: 'deployment.updated',
      at,
      message,
      actor,
      trigger: 'api',
      reason: patch.reason,
    });
    // A schedule outranks the power that is wanted.
    return record.work.queue.length === 0 ? noteDrift(told, at) : told;
  });
  const record = await saving.finally(() => arrival && giveBack(services, moveOf(before), arrival));
  await settle(services, record);
  return viewOf(services, record);
}

export async function previewAmendment(
  services: Services,
  { deployment, patch, ifMatch }: Amendment,
): Promise<Plan> {
  const record = await requireDeployment(services, deployment, ifMatch);
  const arrival = arrivalOf(record, patch);
  const checked = await withScheduleChecked(services, record, patch);
  const changed = change(services, record, checked, await prepareAssignment(services, record, patch));
  const { changes } = changed;
  await checkForFreeze(services, record, changed);
  if (arrival) {
    await checkMayTakeOver(services, arrival.team, record);
    await checkQuota(services, arrival);
  }
  return { planId: digest(changes), changes };
}

/** Protecting a deployment is never refused. Moving it meets the freezes of where it is, and of where it goes. */
async function checkForFreeze(services: Services, before: DeploymentRecord, { record, changes }: Changed) {
  if (changes.every(({ field, to }) => field === 'protected' && to === true)) return undefined;
  return (await passFreeze(services, before)) ?? passFreeze(services, record);
}

async function withScheduleChecked(
  services: Services,
  record: DeploymentRecord,
  patch: DeploymentPatch,
): Promise<DeploymentPatch> {
  const { team = record.team } = patch;
  if (patch.schedule) {
    const { name } = await requireSchedule(services, patch.schedule, 'schedule');
    await checkMayFollow(services, team, name);
    return { ...patch, schedule: name };
  }
  if (team !== record.team && patch.schedule === undefined)
    await checkMayFollow(services, chooseTeam(services, team), record.desired.schedule?.name);
  return patch;
}

function change(
  services: Services,
  record: DeploymentRecord,
  patch: DeploymentPatch,
  assign: Assignment,
): Changed {
  const { config, clock, rights } = services;
  checkRole(rights, 'operator', record.team);
  checkNotTooLate(record, patch);
  if (patch.failure === null) checkMayDismiss(record);
  const { team = record.team } = patch;
  const assigned = assign(record);
  if (team !== record.team) checkMayMove(services, assigned.record, team);
  const patched = applyPatch(assigned.record, patch, leasePolicyOf(config, team), clock.now());
  checkKeepsHooks(config, rights, record, patched.record);
  return { record: patched.record, changes: [...assigned.changes, ...patched.changes] };
}

function arrivalOf(record: DeploymentRecord, { team = record.team }: DeploymentPatch): Growth | undefined {
  return team === record.team ? undefined : { team, deployment: record.name, adds: usageOf(record) };
}

function checkMayMove(services: Services, record: DeploymentRecord, to: string): void {
  const { name, team, endpoint } = record;
  checkMayUse(services, chooseTeam(services, to), endpoint);
  checkMayPlace(services, to, record.placement);
  // Otherwise moving it would be a way round them.
  if (teamOf(services.config, team).approvals.length > 0 && !services.rights.isAdmin)
    throw new Refusal(
      'forbidden',
      `The team ${team} has approvals, so only an administrator may move ${name} out of it.`,
    );
  if (teamOf(services.config, to).approvals.includes('provision') && !services.rights.isAdmin)
    throw new Refusal(
      'forbidden',
      `The team ${to} approves its new deployments, so only an administrator may move ${name} into it.`,
    );
  const [open] = openOperations(record);
  if (open)
    throw new Refusal(
      'wrong-state',
      `${name} can move to another team once operation ${open.id} (${open.action}) has ended.`,
    );
}

function checkMayDismiss(record: DeploymentRecord): void {
  const owed = record.work.failures?.length ? null : hookFailureOf(record);
  if (owed)
    throw new Refusal(
      'wrong-state',
      `A hook is still owed a call about ${record.name}, which only an administrator can skip.`,
      { remedy: owed.remedy },
    );
}

function checkNotTooLate(record: DeploymentRecord, patch: DeploymentPatch): void {
  if (record.gone) throw new Refusal('wrong-state', `${record.name} was ${record.gone}.`);
  if (record.desired.recycled && patch.lease !== undefined) throw refusalOfRecycled(record);
  const deletion = deletionUnderWay(record);
  const wouldSaveIt =
    (patch.protected === true && !record.desired.protected) ||
    patch.management === 'observe' ||
    (patch.lease !== undefined && statusOf(record) === 'destroying');
  if (deletion && wouldSaveIt) {
    throw new Refusal(
      'wrong-state',
      `It is too late for this change: ${deletion.action} has begun on ${record.name}, as operation ${deletion.id}.`,
    );
  }
}
