// The adapter's part in validating a request. What it finds is kept with the payload.
import type { Trigger } from '../../../model/api.ts';
import { teamOf } from '../../../model/config.ts';
import { invalidFields } from '../../../model/problem.ts';
import { revised } from '../../rules/revise.ts';
import { checkNoKeptDiskWaits } from '../disks/blank-disks.ts';
import { checkMayJoin } from '../queue/commit.ts';
import { carryOnFrom } from './carrying-on.ts';
import type { Convergent } from './convergence.ts';
import { lookUpKeptDisks } from '../disks/kept-disks.ts';
import { secretsOf } from '../store/payload.ts';
import { DRY_RUN, foresee } from './preview.ts';
import type { Checked } from '../ports/adapter.ts';
import { hasQuota } from '../teams/quotas.ts';
import { adapterFor, endpointOf, type Services } from '../services.ts';

import type { OperationRequest, ValidatedRequest } from './validate.ts';

const MOST_SECRETS_REMEMBERED = 50;

/** Has the adapter check the request, and keeps in its payload what that finds. */
export async function checkWithPlatform(
  services: Services,
  validated: ValidatedRequest,
  trigger: Trigger,
): Promise<void> {
  const { record, payload } = validated;
  const { request, initialRecord } = payload;
  const adapter = adapterFor(services, record);
  payload.lookups.keptDisks = await lookUpKeptDisks(services, record, request);
  const preview = await foresee(services, validated);
  // What was approved must not grow by a hook's doing.
  const isApproved = teamOf(services.config, record.team).approvals.includes('provision');
  const isPriced = validated.rootOperationId === DRY_RUN && endpointOf(services, record).rates !== undefined;
  const needsSize =
    hasQuota(services, record.team) || record.offering !== undefined || isApproved || isPriced;
  await takeIn(
    services,
    validated,
    await adapter.check(request, preview && { ...preview, needsSize }),
    trigger,
  );
  // What a named size comes to is known only now.
  validated.changes = (payload.lookups.sizes && !initialRecord ? await foresee(services, validated) : preview)
    ?.changes;
  await checkNoKeptDiskWaits(services, record, preview?.isCertain ? preview.changes : []);
}

/** Puts in the payload all that carrying out an apply's or a repair's plan takes. */
export async function adoptPlan(
  services: Services,
  validated: ValidatedRequest,
  { checked }: Convergent,
  { trigger, retryOf }: Pick<OperationRequest, 'trigger' | 'retryOf'>,
): Promise<void> {
  await takeIn(services, validated, checked, trigger);
  if (retryOf) await carryOnFrom(services, validated, retryOf);
}

/** Keeps what the adapter found with the payload. */
async function takeIn(
  services: Services,
  validated: ValidatedRequest,
  checked: Checked,
  trigger: Trigger,
): Promise<void> {
  const { record, payload } = validated;
  const {
    adapterState = {},
    admissionData = {},
    secrets: marked,
    masked,
    restarts,
    deletes: alsoDeletes = false,
    ...lookups
  } = checked;
  const secrets = { ...marked, ...payload.order?.secrets };
  if (trigger === 'console') refuseSecrets(Object.keys(secrets));
  if (payload.initialRecord) payload.initialRecord = validated.record = revised(record, { adapterState });
  const earlier = await secretsOf(services, record);
  validated.addsSecrets = Object.keys(secrets).length > 0;
  Object.assign(payload, {
    admissionData,
    masked,
    secrets: [...new Set([...earlier, ...Object.values(secrets)])].slice(-MOST_SECRETS_REMEMBERED),
    lookups: { ...payload.lookups, ...lookups, ...(alsoDeletes && { platformDeletes: true }) },
  });
  validated.deletes ||= alsoDeletes;
  checkMayJoin(record, { action: payload.request.action, deletes: validated.deletes });
}

function refuseSecrets(paths: string[]): void {
  const message =
    'This input is secure, and the execution’s history shows it. Change its value, and use the API or the CLI.';
  if (paths.length > 0) throw invalidFields(paths.map((path) => ({ path, message })));
}
