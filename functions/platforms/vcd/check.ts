// What admission asks vCD before it accepts a request.
import type { Request, RequestTo } from '../../../model/actions.ts';
import type { CatalogEntry } from '../../../model/api.ts';
import { Refusal } from '../../../model/problem.ts';
import type { MachineSpec } from '../../../model/spec.ts';
import type { Checked, Preview, Subject } from '../../lifecycle/ports/adapter.ts';
import { type Change, ofKind } from '../../rules/goals/change.ts';
import { unlessRefused } from './answers.ts';
import type { VcdApi } from './api.ts';
import { pathOfVdc } from './ids.ts';
import { listImages } from './images.ts';
import { checkNameIsFree } from './names.ts';
import { checkAddressesAreFree, checkNics } from './networks.ts';
import { asSize, checkAllowed, describeSize, listPolicies, pickSize, SYSTEM_DEFAULT } from './policies.ts';
import { concealedIn } from './properties.ts';
import { recipesFor } from './recipes.ts';
import { entriesOf } from './references.ts';
import { stepsFor } from './set-up.ts';
import { checkIsXmlText, checkMemory } from './settings.ts';
import { networksOf, storageProfilesOf, vdcStateOf } from './vdcs.ts';

export async function listEverything(api: VcdApi, subject: Subject): Promise<CatalogEntry[]> {
  const adapterState = await vdcStateOf(api, subject);
  const vdc = await api.require(pathOfVdc(adapterState));
  const { sizing = [], placement = [] } = (await listPolicies(api, adapterState).catch(unlessRefused)) ?? {};
  const sizes = sizing.some(({ name }) => name !== SYSTEM_DEFAULT) ? sizing : [];
  return [
    ...entriesOf(
      'image',
      (await listImages(api, vdc)).filter(({ isForeign }) => !isForeign),
    ),
    ...entriesOf(
      'size',
      sizes.map((size) => ({ ...size, description: describeSize(size) })),
    ),
    ...entriesOf('placement-policy', placement),
    ...entriesOf('network', networksOf(vdc)),
    ...entriesOf('storage-profile', storageProfilesOf(vdc)),
  ];
}

export async function checkRequest(
  api: VcdApi,
  subject: Subject,
  request: Request,
  preview: Preview | undefined,
): Promise<Checked> {
  const changes = preview?.isCertain ? preview.changes : [];
  for (const change of changes) checkPossible(change, subject);
  switch (request.action) {
    case 'provision': {
      const { catalog, blueprint, template, machines = [] } = request.spec;
      if (catalog ?? blueprint ?? template) {
        throw new Refusal(
          'unsupported',
          'vCD has no catalog items or blueprints, and takes no ARM template. List machines, each with an image such as Linux/ubuntu.',
        );
      }
      return checkMachines(api, subject, machines, preview);
    }
    case 'add-machines':
      if (preview)
        checkAddressesAreFree(
          ofKind(changes, 'create-machine').map(({ spec }) => spec),
          preview.seen,
        );
      return checkMachines(api, subject, request.machines, preview);
    case 'resize':
      return checkResize(api, subject, request, changes);
    case 'snapshot':
      checkIsXmlText(request.name, 'name');
      return {};
    default:
      return {};
  }
}

async function checkMachines(
  api: VcdApi,
  subject: Subject,
  machines: MachineSpec[],
  preview?: Preview,
): Promise<Checked> {
  const adapterState = await vdcStateOf(api, subject);
  const hasInternalDisks = machines.some(({ disks = [] }) => disks.some(({ keep, id }) => !keep && !id));
  if (adapterState.isFastProvisioned && hasInternalDisks) throw fastProvisioned(subject);
  const vdc = await api.require(pathOfVdc(adapterState));
  const { recipes, sizes, imageSizes } = await recipesFor(api, vdc, adapterState, machines);
  await checkNics(api, machines, recipes, preview?.seen);
  // Only a deployment that is yet to be admitted has no VDC stored. A retry may find its own vApp under the name.
  if (!subject.adapterState.vdcId) await checkNameIsFree(api, vdc, subject.name);
  return {
    adapterState,
    recipes,
    sizes,
    imageSizes,
    setUpSteps: Object.fromEntries(Object.entries(recipes).map(([name, recipe]) => [name, stepsFor(recipe)])),
    admissionData: { networks: Object.values(recipes).flatMap(({ networks }) => networks) },
    ...concealedIn(machines, recipes),
  };
}

async function checkResize(
  api: VcdApi,
  subject: Subject,
  request: RequestTo<'resize'>,
  changes: Change[],
): Promise<Checked> {
  const { size } = request;
  if (size) {
    const policies = await listPolicies(api, subject.adapterState);
    return { sizes: { [size]: asSize(pickSize(policies, size, subject.placement, 'size')) } };
  }
  checkMemory(request, '');
  const policyIds = ofKind(changes, 'resize').flatMap(
    ({ machine }) => machine.adapterState?.sizingPolicy ?? [],
  );
  const policies =
    policyIds.length > 0 && (await listPolicies(api, subject.adapterState).catch(unlessRefused));
  if (policies) for (const id of policyIds) checkAllowed(policies, id, request, '');
  return {};
}

function fastProvisioned({ placement }: Subject): Refusal {
  return new Refusal(
    'unsupported',
    `${placement} is fast-provisioned, so a machine’s own disks cannot change. Add a disk with keep.`,
  );
}

/** Refuses a change that vCD would take and then fail, or fail only after the machine had been stopped for it. */
export function checkPossible(change: Change, subject: Subject): void {
  const onOwnDisk =
    change.kind === 'grow-disk' || change.kind === 'delete-disk'
      ? !change.disk.independent
      : change.kind === 'add-disk' && !change.keep;
  if (onOwnDisk && subject.adapterState.isFastProvisioned) throw fastProvisioned(subject);
  if (change.kind === 'grow-disk' && change.machine?.snapshots?.length) {
    throw new Refusal(
      'wrong-state',
      `vCD cannot grow a disk of ${change.machine.name} while it has a snapshot. Delete the snapshot first.`,
    );
  }
  if (change.kind === 'snapshot' && change.machine.disks.some(({ independent }) => independent)) {
    throw new Refusal(
      'unsupported',
      `vCD cannot snapshot ${change.machine.name} while an independent disk is attached. Detach it first.`,
    );
  }
}
