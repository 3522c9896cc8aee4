// Applying a file creates its deployment, changes it, or finds that there is nothing to do.
import type { ApplyRequest, Request, RequestTo } from '../../../model/actions.ts';
import type { Operation, Plan } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Refusal } from '../../../model/problem.ts';
import { DeploymentSpec } from '../../../model/spec.ts';
import { validate } from '../../../model/validate.ts';
import { digest } from '../../rules/digest.ts';
import { wantFile } from '../../rules/drift/asked.ts';
import { noteDrift } from '../../rules/drift/compare.ts';
import { planChanged } from '../../rules/files/plan.ts';
import { driftLeftBy } from '../../rules/files/unsettled.ts';
import { specOf } from '../../rules/files/machine-specs.ts';
import { recordObservation } from '../../rules/inventory/observations.ts';
import { checkRole, may } from '../../rules/teams/rights.ts';
import { whyNoRetry } from '../../rules/inventory/shell.ts';
import { isVacant, openOperations, statusOf } from '../../rules/status/status.ts';
import { desiredSpecOf } from '../store/desired-spec.ts';
import { admit, hooksInPlan, operationIdOf } from './admit.ts';
import { planOf } from './consent.ts';
import { dryRunChanges } from './planned-changes.ts';
import { type OperationRequest, validateRequest, type ValidatedRequest } from './validate.ts';
import { decryptPayload, secretsOf } from '../store/payload.ts';
import { DRY_RUN } from './preview.ts';
import {
  checkIdentity,
  noSuchDeployment,
  requireDeployment,
  requireOperation,
  showOperation,
} from '../queries/read.ts';
import type { Services } from '../services.ts';
import { settle } from '../queue/settle.ts';
import { requestAsAsked } from '../../rules/hooks/settings.ts';
import { revised } from '../../rules/revise.ts';
import { wantMachines } from '../../rules/drift/wanted.ts';
import { isBeingReportedGone } from '../../rules/hooks/departures.ts';
import { nameTaken } from '../queue/commit.ts';
import { refusalOfRecycled } from '../../rules/leases/recycling.ts';
import { outlookOf, waitOf } from '../teams/checks.ts';
import { asOrdered } from '../../rules/offerings/present.ts';
import { definitionAt } from '../offerings/read.ts';

export type Applying = OperationRequest & { request: ApplyRequest; recreate: boolean; isDryRun: boolean };

export async function applyFile(
  services: Services,
  given: Applying,
): Promise<Operation | Plan | { changes: [] }> {
  const { request, isDryRun, recreate } = given;
  const identity = given.identity ?? [services.randomId()];
  const id = operationIdOf(services, { identity });
  const creation = (): Request => ({ action: 'provision', spec: validate(DeploymentSpec, request.spec) });

  const first = given.identity && !isDryRun && (await services.store.operations.get(id));
  if (first)
    return admit(services, { ...given, request: first.action === 'provision' ? creation() : request });

  const record = await holderOf(services, request.spec.name);
  checkIdentity(request.spec.name, record, given.ifMatch);
  if (record && !recreate) checkMayComeBack(record);
  const exists = record && !isVacant(record);
  const underWay = exists && (await sameFileUnderWay(services, record, request));
  if (underWay) return isDryRun ? { planId: digest([]), changes: [] } : showOperation(services, underWay);
  if (exists && isBeingReportedGone(record)) throw nameTaken(services, record);
  if (exists) checkIsBuilt(record);

  const operationRequest = { ...given, identity, request: exists ? request : creation() };
  const validated = await validateRequest(services, operationRequest, isDryRun ? DRY_RUN : id);
  const { spec } = validated.payload.request as RequestTo<'provision' | 'apply'>;
  const plan = planOf(validated, await dryRunChanges(services, validated));
  if (isDryRun) {
    const outlook = plan.changes.length > 0 && {
      ...outlookOf(services, validated, waitOf(services, validated, false)),
      ...hooksInPlan(services, validated),
    };
    return withDrift(services, { ...plan, ...outlook }, validated, spec);
  }
  // What is ahead in the queue may undo what the file says.
  if (plan.changes.length === 0 && record?.work.queue.every(({ scheduledTask }) => scheduledTask))
    return takeNote(services, validated, spec);
  if (!exists && request.planId && request.planId !== plan.planId) throw planChanged('Nothing was done.');
  return admit(services, operationRequest, { validated });
}

function withDrift(
  { clock }: Services,
  plan: Plan,
  { record, convergent }: ValidatedRequest,
  spec: DeploymentSpec,
) {
  const drift = convergent ? driftLeftBy(spec, record, convergent.seen, clock.now()) : [];
  return drift.length > 0 ? { ...plan, drift } : plan;
}

/** Another team's reads as not found. Once it is gone, its name is anyone's. */
async function holderOf({ store, rights }: Services, name: string): Promise<DeploymentRecord | undefined> {
  const record = await store.deployments.get(name);
  if (!record || (isVacant(record) && !may(rights, 'operator', record.team))) return undefined;
  if (!may(rights, 'viewer', record.team)) throw noSuchDeployment(name);
  checkRole(rights, 'operator', record.team);
  return record;
}

/** A pipeline that applies its files again must not bring back what someone let go on purpose. */
function checkMayComeBack({ name, gone, destroyedByLease }: DeploymentRecord): void {
  const why = destroyedByLease
    ? 'was destroyed when its lease ran out, and a new one starts empty'
    : gone === 'released' && 'was released, and may still be running';
  if (why)
    throw new Refusal('wrong-state', `${name} ${why}. Applying its file does not recreate it.`, {
      remedy: { kind: 'recreate', params: {} },
    });
}

async function sameFileUnderWay(services: Services, record: DeploymentRecord, { spec }: ApplyRequest) {
  const last = openOperations(record).findLast(({ action }) => action === 'provision' || action === 'apply');
  const request =
    last && requestAsAsked(await decryptPayload(services, await requireOperation(services, last.id)));
  return request && 'spec' in request && digest(request.spec) === digest(spec) ? last.id : undefined;
}

function checkIsBuilt(record: DeploymentRecord): void {
  const status = statusOf(record);
  if (status === 'recycled') throw refusalOfRecycled(record);
  const retry = whyNoRetry(record)
    ? 'A retry does not delete what the deployment holds. Destroy it, and apply again'
    : 'Retry its last operation, or destroy it';
  const advice: Partial<Record<typeof status, string>> = {
    creating: 'The deployment is being made from another file. Apply this one once that has ended',
    failed: retry,
    cancelled: retry,
    missing: 'Destroy it to close its record, and apply again',
  };
  if (!record.whole || (status !== 'ready' && status !== 'expired'))
    throw new Refusal(
      'wrong-state',
      `${record.name} is ${status}. ${advice[status] ?? 'Apply again once it is destroyed'}.`,
    );
}

/** A file that changes nothing still says what is wanted from now on, and what a later file can take out. */
async function takeNote(
  services: Services,
  { record: before, convergent }: ValidatedRequest,
  spec: DeploymentSpec,
) {
  const at = services.clock.now();
  const record = await services.store.deployments.update(before.name, (record) => {
    if (
      !convergent ||
      record.id !== before.id ||
      record.work.queue.length > 0 ||
      record.observed.at !== before.observed.at
    )
      return record;
    return noteDrift(wantFile(recordObservation(record, convergent.seen, at, 'apply'), spec), at);
  });
  await settle(services, record);
  return { changes: [] as [] };
}

export async function exportSpec(services: Services, name: string): Promise<DeploymentSpec> {
  const record = await requireDeployment(services, name);
  // It has the inputs and the user data.
  checkRole(services.rights, 'operator', record.team);
  const { last } = record.observed;
  if (!last && !record.desired.recycled) checkIsBuilt(record);
  const asItWas = last
    ? wantMachines(revised(record, { observed: { latest: last } }), last.machines)
    : record;
  const desiredSpec = await desiredSpecOf(services, record);
  const secrets = await secretsOf(services, record);
  const spec = specOf(asItWas, desiredSpec, secrets);
  if (!record.offering) return spec;
  // These come from the offering's spec, which can hold passwords. A file may leave them out.
  const { catalog, blueprint, template, ...open } = spec;
  const offering = await definitionAt(services, record.offering);
  return asOrdered(services.rights.isAdmin ? spec : open, offering, asItWas, desiredSpec, secrets);
}
