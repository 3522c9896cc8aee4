// What admission asks vCD before it accepts a request.
import type { Request } from '../../../model/actions.ts';
import type { CatalogEntry } from '../../../model/api.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import type { MachineSpec } from '../../../model/spec.ts';
import type { Checked, Preview, Subject } from '../../lifecycle/ports/adapter.ts';
import { type Change, ofKind } from '../../rules/goals/change.ts';
import { pickByName } from '../pick.ts';
import type { VcdApi } from './api.ts';
import { idIn, pathOfVdc } from './ids.ts';
import { checkNameIsFree } from './names.ts';
import {
  checkIsXmlText,
  checkSize,
  listImages,
  networksOf,
  recipesFor,
  referencesIn,
  storageProfilesOf,
} from './recipes.ts';
import { attribute } from './xml.ts';

export async function vdcStateOf(api: VcdApi, { placement, adapterState }: Subject) {
  if (adapterState.vdcId) return adapterState;
  const records = await api.query('orgVdc');
  const { id: href } = pickByName(referencesIn(records), {
    name: placement,
    what: 'VDC',
    field: 'placement',
  });
  const record = records.find((candidate) => attribute(candidate, 'href') === href);
  return { vdcId: idIn('vdc', href), isFastProvisioned: attribute(record, 'isFastProvisioned') === 'true' };
}

export async function listEverything(api: VcdApi, subject: Subject): Promise<CatalogEntry[]> {
  const vdc = await api.require(pathOfVdc(await vdcStateOf(api, subject)));
  const entries = (kind: CatalogEntry['kind'], things: { name: string }[]) =>
    things.map(({ name }) => ({ kind, name }));
  return [
    ...entries('image', await listImages(api)),
    ...entries('network', networksOf(vdc)),
    ...entries('storage-profile', storageProfilesOf(vdc)),
  ];
}

export async function checkRequest(
  api: VcdApi,
  subject: Subject,
  request: Request,
  preview: Preview | undefined,
): Promise<Checked> {
  for (const change of preview?.isCertain ? preview.changes : []) checkPossible(change, subject);
  switch (request.action) {
    case 'provision': {
      const { catalog, blueprint, template, machines = [] } = request.spec;
      if (catalog ?? blueprint ?? template) {
        throw new Refusal(
          'unsupported',
          'vCD has no catalog items or blueprints, and takes no ARM template. List machines, each with an image such as Linux/ubuntu.',
        );
      }
      const checked = await checkMachines(api, subject, machines, preview);
      // A retry may find its own vApp under the name.
      if (!subject.adapterState.vdcId) await checkNameIsFree(api, subject.name);
      return checked;
    }
    case 'add-machines':
      if (preview?.isCertain) checkAddressesAreFree(preview);
      return checkMachines(api, subject, request.machines, preview);
    case 'resize':
      checkSize(request, '');
      return {};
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
  const recipes = await recipesFor(api, await api.require(pathOfVdc(adapterState)), machines);
  // On a retry, some of them have their addresses already.
  await checkPoolsHaveRoom(
    api,
    machines.filter(({ name }) => !preview?.seen.machines.some((made) => made.name === name)),
  );
  return {
    adapterState,
    recipes,
    admissionData: { networks: Object.values(recipes).flatMap(({ networks }) => networks) },
  };
}

function checkAddressesAreFree({ seen, changes }: Preview): void {
  for (const { name, address } of ofKind(changes, 'create-machine').flatMap(
    ({ spec }) => spec.networks ?? [],
  )) {
    const holder = seen.machines.find(({ networks }) =>
      networks?.some((nic) => address && nic.name === name && nic.address === address),
    );
    if (holder)
      throw invalidInput({
        path: 'machines',
        message: `${holder.name} already has ${address ?? ''} on ${name}.`,
      });
  }
}

async function checkPoolsHaveRoom(api: VcdApi, machines: MachineSpec[]): Promise<void> {
  const fromPools = machines.flatMap(({ networks = [] }) => networks.filter(({ address }) => !address));
  for (const network of fromPools.length > 0 ? await api.query('orgVdcNetwork') : []) {
    const name = attribute(network, 'name') ?? '';
    const total = Number(attribute(network, 'totalIpCount'));
    const [free, needed] = [
      total - Number(attribute(network, 'usedIpCount')),
      fromPools.filter((wanted) => wanted.name === name).length,
    ];
    // A network with no pool uses DHCP.
    if (total > 0 && needed > free)
      throw invalidInput({
        path: 'machines',
        message: `They need ${needed} addresses on ${name}, whose pool has ${free} free.`,
      });
  }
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
