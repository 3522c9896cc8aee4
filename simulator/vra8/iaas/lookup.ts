// What the IaaS routes can see.
import { visibleProjects } from '../projects.ts';
import { refuse } from '../protocol.ts';
import type { Deployment, Disk, Machine } from '../records.ts';
import type { Vra } from '../state.ts';

type Thing = Deployment | Machine | Disk;

function isFromTemplate(vra: Vra, thing: Thing): boolean {
  if (!('origin' in thing)) return thing.template !== undefined;
  return thing.origin !== 'iaas' && vra.deployments.get(thing.deploymentId ?? '')?.template !== undefined;
}

function isVisible(vra: Vra, thing: Thing): boolean {
  if (!vra.switches.iaasAcceptsCatalogMachines && isFromTemplate(vra, thing)) return false;
  return visibleProjects(vra).some(({ id }) => id === thing.projectId);
}

export function find<Kind extends Thing>(vra: Vra, things: Map<string, Kind>, id: string): Kind | undefined {
  const thing = things.get(id);
  return thing && isVisible(vra, thing) ? thing : undefined;
}

/** Something new answers to its id at once, but lists leave it out for a moment. */
export function searchable<Kind extends Thing>(vra: Vra, things: Map<string, Kind>): Kind[] {
  const indexedUntil = vra.world.now - vra.switches.searchLagMs;
  return [...things.values()].filter((thing) => thing.createdAt <= indexedUntil && isVisible(vra, thing));
}

export const machineWith = (vra: Vra, id: string) =>
  find(vra, vra.machines, id) ?? refuse(404, 'Machine not found.');
export const diskWith = (vra: Vra, id: string) =>
  find(vra, vra.disks, id) ?? refuse(404, 'Block device not found.');

/** Checks where something new is to go, and answers with the deployment if one is named. */
export function destinationOf(
  vra: Vra,
  { projectId, deploymentId }: { projectId: string; deploymentId?: string },
): Deployment | undefined {
  if (!visibleProjects(vra).some(({ id }) => id === projectId)) refuse(400, 'Project not found.');
  if (deploymentId === undefined) return undefined;
  const deployment = find(vra, vra.deployments, deploymentId);
  return deployment?.projectId === projectId
    ? deployment
    : refuse(400, 'Deployment not found in this project.');
}
