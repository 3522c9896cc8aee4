// What admission asks vRA before it accepts a request.
import type { Request, RequestTo } from '../../../model/actions.ts';
import { Refusal } from '../../../model/problem.ts';
import type { DeploymentSpec } from '../../../model/spec.ts';
import type { Checked, Preview, Subject } from '../../lifecycle/ports/adapter.ts';
import { ofKind } from '../../rules/goals/change.ts';
import type { Vra7Api } from './api.ts';
import { findItem, templateOfItem } from './catalog.ts';
import { checkInputs, withInputs } from './inputs.ts';
import { NO_LOOSE_DISKS } from './manifest.ts';
import { checkDependencies, concealedIn, withProperties } from './properties.ts';
import { checkRun, checkRunByName } from './run.ts';
import { checkConsent, scalingsFor } from './scaling.ts';
import { machinesRequested, machinesScaledOut } from './additions.ts';

const NO_NAMED_SIZES = 'Tenure has no named sizes on vRA 7. Give the CPUs and the memory.';

function refuseIf(condition: unknown, reason: string): void {
  if (condition) throw new Refusal('unsupported', reason);
}

/** Day-2 work never reads the catalog item, which may have been retired. */
export async function checkRequest(
  api: Vra7Api,
  subject: Subject,
  request: Request,
  preview?: Preview,
): Promise<Checked> {
  if (request.action === 'provision') return checkProvision(api, subject, request.spec);
  if (request.action === 'run') {
    const [change] = ofKind(preview?.changes ?? [], 'run');
    const deploymentId = subject.platformId;
    return preview && change && deploymentId
      ? checkRun(api, { deploymentId, change }, preview.isCertain)
      : checkRunByName(request);
  }
  if (request.action === 'update-inputs') return checkScaling(request, preview);
  refuseIf(request.action === 'resize' && request.size, NO_NAMED_SIZES);
  refuseIf(request.action === 'add-disk' && request.keep, NO_LOOSE_DISKS);
  return {};
}

async function checkProvision(
  api: Vra7Api,
  subject: Subject,
  { catalog, machines = [] }: DeploymentSpec,
): Promise<Checked> {
  if (!catalog)
    throw new Refusal('unsupported', 'vRA 7 makes deployments only from its catalog. Give catalog.item.');
  refuseIf(
    catalog.version,
    'A catalog item on vRA 7 has no versions to choose from. Leave catalog.version out.',
  );
  for (const { size, disks = [] } of machines) {
    refuseIf(size, NO_NAMED_SIZES);
    refuseIf(
      disks.some(({ keep, id }) => keep === true || id !== undefined),
      NO_LOOSE_DISKS,
    );
  }

  const { itemId, groupId } = await findItem(api, subject, catalog.item);
  const template = await templateOfItem(api, itemId, groupId);
  const { data } = template;
  const typed = checkInputs(data, catalog.inputs ?? {}, ['catalog', 'inputs']);
  const inputs = withProperties(data, typed.inputs, machines);
  checkDependencies(withInputs(data, inputs), machines);
  const { secrets, masked } = concealedIn(machines);
  return {
    admissionData: { itemId, groupId, inputs, read: { at: api.now, template } },
    adapterState: { groupId },
    secrets: { ...typed.secrets, ...secrets },
    masked,
    additions: machinesRequested(withInputs(data, inputs)),
  };
}

/** A component is looked up, and consent judged again, just before the request is sent. */
function checkScaling({ inputs, allowDataLoss }: RequestTo<'update-inputs'>, preview?: Preview): Checked {
  checkConsent(scalingsFor(inputs, preview?.isCertain ? preview.seen.machines : []), allowDataLoss);
  return { additions: preview && machinesScaledOut(scalingsFor(inputs, preview.seen.machines)) };
}
