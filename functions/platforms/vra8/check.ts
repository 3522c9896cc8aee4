// What admission asks vRA before it accepts a request.
import type { Request, RequestTo } from '../../../model/actions.ts';
import type { Inputs } from '../../../model/fields.ts';
import { Refusal } from '../../../model/problem.ts';
import type { DeploymentSpec, MachineSpec } from '../../../model/spec.ts';
import type { Checked, Preview, Subject } from '../../lifecycle/ports/adapter.ts';
import { ofKind } from '../../rules/goals/change.ts';
import type { Vra8Api } from './api.ts';
import { checkMachines, lookUpSizes } from './iaas/check.ts';
import { projectIdOf } from './project.ts';
import { checkBlueprintRequest } from './templated/blueprint.ts';
import { checkCatalogRequest, checkNameIsFree } from './templated/catalog.ts';
import { checkOffered, targetOf, wishesToRun } from './templated/offers.ts';
import { isBusy } from './templated/requests.ts';
import { checkUpdate, typeUpdate, UPDATE } from './templated/update.ts';

/** Day-2 work never reads the catalog item or the blueprint, whose version may have been withdrawn. */
export async function checkRequest(
  api: Vra8Api,
  subject: Subject,
  request: Request,
  preview: Preview | undefined,
): Promise<Checked> {
  switch (request.action) {
    case 'provision':
      return checkProvision(api, subject, request.spec);
    case 'add-machines':
      return {
        recipes: await checkMachines(api, request.machines),
        sizes: await sizesOf(api, request.machines),
      };
    case 'resize':
      return request.size ? { sizes: await lookUpSizes(api, [{ size: request.size, field: 'size' }]) } : {};
    case 'run':
      return checkRun(api, subject, request, preview);
    case 'update-inputs':
      return preview
        ? checkInputs(api, subject, request, preview)
        : { secrets: allAsSecrets(request.inputs) };
    default:
      return {};
  }
}

function sizesOf(api: Vra8Api, machines: MachineSpec[]) {
  return lookUpSizes(
    api,
    machines.map(({ size }, index) => ({ size, field: `machines[${index}].size` })),
  );
}

async function checkProvision(
  api: Vra8Api,
  subject: Subject,
  { catalog, blueprint, template, machines = [] }: DeploymentSpec,
): Promise<Checked> {
  if (template)
    throw new Refusal('unsupported', 'vRA 8 takes no ARM template. Give catalog, blueprint or machines.');
  const project = { id: await projectIdOf(api, subject), name: subject.placement };
  let checked: Checked;
  if (catalog) checked = await checkCatalogRequest(api, catalog, project);
  else if (blueprint) checked = await checkBlueprintRequest(api, blueprint, project);
  else checked = { recipes: await checkMachines(api, machines) };

  // A retry may find its own deployment under the name.
  if (!subject.adapterState.projectId) await checkNameIsFree(api, subject.name);
  const adapterState = { projectId: project.id, source: (catalog ?? blueprint) ? 'template' : 'machines' };
  return { ...checked, adapterState, sizes: await sizesOf(api, machines) };
}

async function checkInputs(
  api: Vra8Api,
  subject: Subject,
  { inputs, allowDataLoss = false, allowRestart = false }: RequestTo<'update-inputs'>,
  { seen, isCertain }: Preview,
): Promise<Checked> {
  const asked = { ...targetOf(subject), actionId: UPDATE, inputs };
  // What it could drop is judged again just before it is sent.
  if (!isCertain) return { secrets: (await typeUpdate(api, asked, true)).secrets };
  const { secrets, expects, restarts } = await checkUpdate(
    api,
    asked,
    { allowDataLoss, allowRestart, seen, inventory: subject.inventory },
    await isBusy(api, asked.deploymentId),
  );
  return { secrets, expects, restarts };
}

async function checkRun(
  api: Vra8Api,
  subject: Subject,
  { name, inputs }: RequestTo<'run'>,
  preview?: Preview,
): Promise<Checked> {
  const [change] = ofKind(preview?.changes ?? [], 'run');
  if (!change) return { deletes: mayDelete(name), secrets: allAsSecrets(inputs) };
  const { orElse, ...asked } = wishesToRun(change, subject);
  const mayChange = !preview?.isCertain || (await isBusy(api, asked.deploymentId));
  const { actionId, secrets } = await checkOffered(api, asked, orElse, mayChange);
  return { secrets, deletes: mayDelete(actionId) };
}

/** vRA's own actions that are known to delete nothing. What a site calls one of its own says nothing of what it does. */
const harmless = [
  /^Deployment\.(ChangeLease|ChangeOwner|EditTags|PowerOn|PowerOff)$/,
  /^Cloud\.(?!.*\bcustom\b).*\.(PowerOn|PowerOff|Shutdown|Reboot|Restart|Reset|Suspend|Resize)$/i,
  /^Cloud\.(?!.*\bcustom\b).*\.(Add\.Disk|Resize\.Compute\.Disk|Snapshot\.Create|Update\.Tags|Change\.SecurityGroup)$/i,
];
const mayDelete = (actionId: string) => !harmless.some((pattern) => pattern.test(actionId));

/** While the deployment is still being made there is no schema to say which inputs are secure. */
function allAsSecrets(inputs: Inputs = {}): Record<string, string> {
  return Object.fromEntries(
    Object.entries(inputs).flatMap(([name, value]) =>
      typeof value === 'string' && value.length > 3 ? [[`inputs.${name}`, value]] : [],
    ),
  );
}
