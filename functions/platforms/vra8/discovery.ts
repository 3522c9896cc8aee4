// Deployments and block devices that were made without Tenure. Each of vRA's two services may know only its own.
import * as z from 'zod';
import { Moment } from '../../../model/fields.ts';
import { Refusal } from '../../../model/problem.ts';
import type { Discovery, Listed, Located } from '../../lifecycle/ports/discovery.ts';
import { factsOfMachines } from '../../rules/inventory/unmanaged.ts';
import { timeIn } from '../dates.ts';
import { path } from '../http.ts';
import { unlessRefused, type Vra8Api } from './api.ts';
import { orNone } from './catalog-listing.ts';
import { listFleet, OLDEST_FIRST } from './fleet.ts';
import { findProject, listProjects } from './project.ts';
import { Count, lastSegment } from './wire.ts';

const InProject = z.object({
  id: z.string(),
  name: z.string().default(''),
  projectId: z.string().default(''),
  /** The deployment service has the first, or in early releases only the second. IaaS has the third. */
  ownedBy: z.string().optional(),
  createdBy: z.string().optional(),
  owner: z.string().optional(),
  createdAt: z.unknown().optional(),
  leaseExpireAt: z.unknown().optional(),
});
type InProject = z.infer<typeof InProject>;

const Deployment = InProject.extend({
  catalogItemId: z.string().optional(),
  blueprintId: z.string().optional(),
});
const Device = InProject.extend({
  status: z.string(),
  deploymentId: z.string().optional(),
  capacityInGB: Count,
});
const Machine = InProject.extend({
  deploymentId: z.string().optional(),
  _links: z
    .object({ disks: z.object({ hrefs: z.array(z.string()) }) })
    .optional()
    .catch(undefined),
});
type Machine = z.infer<typeof Machine>;

const ownerOf = ({ ownedBy, owner, createdBy }: InProject) => ownedBy ?? owner ?? createdBy;
const counted = { $count: true };
const isAttached = ({ status }: z.infer<typeof Device>) => status === 'ATTACHED';

export function discoveryOf(api: Vra8Api): Discovery {
  return {
    list: () => list(api),
    locate: async (id) =>
      (await locateDeployment(api, id)) ?? (await locateMachine(api, id)) ?? locateDisk(api, id),
  };
}

async function list(api: Vra8Api): Promise<Listed[]> {
  const [projects, templated, built, devices, machinesIn] = await Promise.all([
    listProjects(api),
    api.list('/deployment/api/deployments', InProject, OLDEST_FIRST),
    api.list('/iaas/api/deployments', InProject, counted).catch(orNone),
    api.list('/iaas/api/block-devices', Device, counted).catch(orNone),
    listFleet(api),
  ]);
  const placements = new Map(projects.map(({ id, name }) => [id, name]));
  const listed = (kind: Listed['kind'], thing: InProject): Listed => ({
    kind,
    platformId: thing.id,
    name: thing.name,
    placement: placements.get(thing.projectId) ?? thing.projectId,
    owner: ownerOf(thing),
    // IaaS documents a date alone.
    createdAt: Moment.safeParse(thing.createdAt).data,
    platformExpiresAt: timeIn(thing.leaseExpireAt),
  });
  const deployments = new Map([...built, ...templated].map((deployment) => [deployment.id, deployment]));
  return [
    ...[...deployments.values()].map((deployment) => ({
      ...listed('deployment', deployment),
      ...factsOfMachines(machinesIn(deployment.id)),
    })),
    ...devices
      .filter((device) => !isAttached(device))
      .map((device) => ({ ...listed('disk', device), sizeGb: device.capacityInGB })),
  ];
}

async function located(
  api: Vra8Api,
  kind: Located['kind'],
  thing: InProject,
  source: 'template' | 'machines',
): Promise<Located> {
  const { id, name, projectId } = thing;
  const project = await findProject(api, projectId);
  if (!project)
    throw new Refusal(
      'platform-refused',
      `The account for ${api.name} does not see the project that ${name} is in.`,
    );
  return {
    kind,
    platformId: id,
    name,
    placement: project.name,
    owner: ownerOf(thing),
    adapterState: { projectId, source, mayHoldDisks: true },
    listsMachines: source === 'machines',
  };
}

async function locateDeployment(api: Vra8Api, id: string): Promise<Located | undefined> {
  // The deployment service takes only a UUID, and a machine's or a disk's id need not be one.
  const known = z.guid().safeParse(id).success
    ? await api.get(path`/deployment/api/deployments/${id}`, Deployment)
    : undefined;
  if (known && (known.catalogItemId ?? known.blueprintId))
    return located(api, 'deployment', known, 'template');
  const built = await api.get(path`/iaas/api/deployments/${id}`, InProject).catch(unlessRefused);
  if (built) return located(api, 'deployment', built, 'machines');
  return known && located(api, 'deployment', known, 'template');
}

async function locateMachine(api: Vra8Api, id: string): Promise<Located | undefined> {
  const machine = await api.get(path`/iaas/api/machines/${id}`, Machine);
  return machine && holderOf(api, machine, machine);
}

/** A block device does not say which machine it is on. */
async function locateDisk(api: Vra8Api, id: string): Promise<Located | undefined> {
  const device = await api.get(path`/iaas/api/block-devices/${id}`, Device);
  if (!device || !isAttached(device)) return device && located(api, 'disk', device, 'machines');
  const machines = await api.list('/iaas/api/machines', Machine, counted);
  const machine = machines.find(({ _links }) => _links?.disks.hrefs.some((href) => lastSegment(href) === id));
  const holder = await holderOf(api, machine, device);
  if (holder.listsMachines || device.deploymentId !== holder.platformId) return holder;
  throw new Refusal(
    'unsupported',
    `${device.name} cannot be kept: ${api.name} deletes it along with ${holder.name}, which it is part of.`,
  );
}

async function holderOf(
  api: Vra8Api,
  machine: Machine | undefined,
  { id, name }: InProject,
): Promise<Located> {
  const holder = machine?.deploymentId && (await locateDeployment(api, machine.deploymentId));
  if (holder) return { ...holder, part: { name, platformId: id } };
  throw new Refusal(
    'unsupported',
    `${api.name} shows no deployment that ${name} is in. Onboard its machine there first.`,
  );
}
