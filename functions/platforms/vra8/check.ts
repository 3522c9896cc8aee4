// What admission asks vRA before it accepts a request.
import type { Request, RequestTo } from '../../../model/actions.ts';
import type { Inputs } from '../../../model/fields.ts';
import { Refusal } from '../../../model/problem.ts';
import { type DeploymentSpec, disksIn, type MachineSpec } from '../../../model/spec.ts';
import type { Checked, Preview, Subject } from '../../lifecycle/ports/adapter.ts';
import { ofKind } from '../../rules/goals/change.ts';
import { machinesMatching } from '../../rules/goals/select.ts';
import type { Vra8Api } from './api.ts';
import { checkMachines, lookUpSizes } from './iaas/check.ts';
import { checkDisksOnTemplate, checkPlacing } from './placing.ts';
import { projectIdOf } from './project.ts';
import { checkBlueprintRequest } from './templated/blueprint.ts';
import { blueprintBehind, checkCatalogRequest, checkNameIsFree, SourceData } from './templated/catalog.ts';
import { checkOffered, targetOf, wishesToRun } from './templated/offers.ts';
import { isBusy } from './templated/requests.ts';
import { checkUpdate, typeUpdate, UPDATE } from './templated/update.ts';
import { additionsIn } from './templated/additions.ts';
import { planNewDeployment } from './templated/plan.ts';

/** Day-2 work never reads the catalog item or the blueprint, whose version may have been withdrawn. */
export async function checkRequest(
  api: Vra8Api,
  subject: Subject,
  request: Request,
  preview: Preview | undefined,
): Promise<Checked> {
  switch (request.action) {
    case 'provision':
      return checkProvision(api, subject, request.spec, preview);
    case 'add-machines':
      return checkNewMachines(api, await projectIdOf(api, subject), request.machines);
    case 'add-disk': {
      const disks = [{ ...request, prefix: '' }];
      if (subject.adapterState.source !== 'machines') await checkDisksOnTemplate(api, disks);
      return checkPlacing(api, disks);
    }
    case 'resize':
      return checkResize(api, subject, request, preview);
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

async function checkResize(
  api: Vra8Api,
  subject: Subject,
  { size, machines: names }: RequestTo<'resize'>,
  preview: Preview | undefined,
): Promise<Checked> {
  if (!size) return {};
  const all = preview?.seen.machines ?? [];
  const machines = names?.flatMap((name) => machinesMatching(name, all)) ?? all;
  return {
    sizes: await lookUpSizes(api, await projectIdOf(api, subject), [{ size, field: 'size' }], machines),
  };
}

async function checkNewMachines(api: Vra8Api, projectId: string, machines: MachineSpec[]): Promise<Checked> {
  const placed = machines.map((machine, index) => ({ ...machine, prefix: `machines[${index}].` }));
  return {
    ...(await checkMachines(api, projectId, machines)),
    ...(await checkPlacing(api, [...placed, ...disksIn(machines)])),
  };
}

async function checkProvision(
  api: Vra8Api,
  subject: Subject,
  spec: DeploymentSpec,
  preview?: Preview,
): Promise<Checked> {
  const { catalog, blueprint, template, machines = [] } = spec;
  if (template)
    throw new Refusal('unsupported', 'vRA 8 takes no ARM template. Give catalog, blueprint or machines.');
  const project = { id: await projectIdOf(api, subject), name: subject.placement };
  const source = catalog
    ? await checkCatalogRequest(api, catalog, project)
    : blueprint && (await checkBlueprintRequest(api, blueprint, project));
  const checked = await (source ? checkSetUp : checkNewMachines)(api, project.id, machines);

  // A retry may find its own deployment under the name.
  if (!subject.adapterState.projectId) await checkNameIsFree(api, subject.name);
  const adapterState = { projectId: project.id, source: source ? 'template' : 'machines' };
  const additions =
    source && preview?.needsSize ? await additionsOf(api, spec, project.id, source) : undefined;
  return {
    ...source,
    ...checked,
    secrets: { ...source?.secrets, ...checked.secrets },
    adapterState,
    additions,
  };
}

async function additionsOf(
  api: Vra8Api,
  { name, catalog }: DeploymentSpec,
  projectId: string,
  source: Checked,
) {
  const { sourceId, version, inputs } = SourceData.parse(source.admissionData);
  const blueprint = catalog
    ? await blueprintBehind(api, sourceId, version)
    : { blueprintId: sourceId, blueprintVersion: version };
  const plan =
    blueprint && (await planNewDeployment(api, { ...blueprint, projectId, deploymentName: name, inputs }));
  return plan && additionsIn(plan, []);
}

/** What a spec asks of the machines that its template makes. */
async function checkSetUp(api: Vra8Api, projectId: string, machines: MachineSpec[]): Promise<Checked> {
  const wanted = machines.map(({ size }, index) => ({ size, field: `machines[${index}].size` }));
  await checkDisksOnTemplate(api, disksIn(machines));
  return {
    ...(await checkPlacing(api, disksIn(machines))),
    sizes: await lookUpSizes(api, projectId, wanted, []),
  };
}

async function checkInputs(
  api: Vra8Api,
  subject: Subject,
  { inputs, allowDataLoss = false, allowRestart = false }: RequestTo<'update-inputs'>,
  { seen, isCertain, isBehindOthers = false }: Preview,
): Promise<Checked> {
  const asked = { ...targetOf(subject), actionId: UPDATE, inputs };
  // What it could drop is judged again just before it is sent.
  if (!isCertain) return { secrets: (await typeUpdate(api, asked, true)).secrets };
  const { secrets, expects, restarts, additions } = await checkUpdate(
    api,
    asked,
    { allowDataLoss, allowRestart, seen, inventory: subject.inventory },
    isBehindOthers || (await isBusy(api, asked.deploymentId)),
  );
  return { secrets, expects, restarts, additions };
}

async function checkRun(
  api: Vra8Api,
  subject: Subject,
  { name, inputs }: RequestTo<'run'>,
  preview?: Preview,
): Promise<Checked> {
  const [change] = ofKind(preview?.changes ?? [], 'run');
  if (!change) return { deletes: mayDelete(name), additions: addedBy(name), secrets: allAsSecrets(inputs) };
  const { orElse, ...asked } = wishesToRun(change, subject);
  const mayChange = !preview?.isCertain || (await isBusy(api, asked.deploymentId));
  const { actionId, secrets } = await checkOffered(api, asked, orElse, mayChange);
  return { secrets, deletes: mayDelete(actionId), additions: addedBy(actionId) };
}

/** vRA's own actions that are known to delete nothing. What a site calls one of its own says nothing of what it does. */
const harmless = [
  /^Deployment\.(ChangeLease|ChangeOwner|EditTags|PowerOn|PowerOff)$/,
  /^Cloud\.(?!.*\bcustom\b).*\.(PowerOn|PowerOff|Shutdown|Reboot|Restart|Reset|Suspend|Resize)$/i,
  /^Cloud\.(?!.*\bcustom\b).*\.(Add\.Disk|Resize\.Compute\.Disk|Snapshot\.Create|Update\.Tags|Change\.SecurityGroup)$/i,
];
const mayDelete = (actionId: string) => !harmless.some((pattern) => pattern.test(actionId));

/** The actions that are not known may add anything. */
function addedBy(actionId: string): Checked['additions'] {
  if (mayDelete(actionId)) return undefined;
  if (/\.(Disk|Volume)(\.Resize)?$/i.test(actionId)) return [{ machines: 0, cpus: 0, memoryMb: 0 }];
  return /\.Resize$/i.test(actionId) ? [{ machines: 0, diskGb: 0 }] : [];
}

/** While the deployment is still being made there is no schema to say which inputs are secure. */
function allAsSecrets(inputs: Inputs = {}): Record<string, string> {
  return Object.fromEntries(
    Object.entries(inputs).flatMap(([name, value]) =>
      typeof value === 'string' && value.length > 3 ? [[`inputs.${name}`, value]] : [],
    ),
  );
}
