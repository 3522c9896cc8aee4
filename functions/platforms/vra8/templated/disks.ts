// The disks in a machine's properties. Some releases give them no link, and can list one twice.
import type { Disk, Machine } from '../../../../model/observation.ts';
import { Refusal } from '../../../../model/problem.ts';
import type { InventoryItem } from '../../../../model/records/inventory.ts';
import { path } from '../../http.ts';
import type { InputSchema } from '../../../rules/input-schema.ts';
import { unlessRefused, type Vra8Api } from '../api.ts';
import { readBlockDevice } from '../iaas/disks.ts';
import { BlockDevice } from '../iaas/wire.ts';
import { lastSegment, type ListedDisk, pageOf } from '../wire.ts';

/** The id of a disk that is known only by its name is its machine's, this, and the name. */
const BY_NAME = '/disks/';
const nameInId = (platformId: string) => platformId.split(BY_NAME)[1];

/** Where the type is left out, vSphere's own names for these drives tell. */
const isRemovable = ({ type, name }: ListedDisk) =>
  type ? type === 'CDROM' || type === 'FLOPPY' : /^(CD\/DVD|Floppy) drive \d+$/.test(name);

/** Undefined if a disk has neither a name nor a link, since it could then be any of those that the machine had. */
export function disksListed(machineId: string, listed: ListedDisk[]): Disk[] | undefined {
  const isBoot = ({ bootOrder, name }: ListedDisk) => bootOrder === 1 || /(^|-)boot-disk$/.test(name);
  const drives = listed.filter((drive) => !isRemovable(drive));
  if (drives.some(({ name, resourceLink }) => !name && !resourceLink)) return undefined;
  const hasBootOrder = drives.some(({ bootOrder }) => bootOrder === 1);
  const disks = new Map<string, Disk>();
  for (const [index, disk] of drives.entries()) {
    const { name, capacityGb: sizeGb = 0, resourceLink, deviceName } = disk;
    const boot = hasBootOrder ? disk.bootOrder === 1 : isBoot(disk);
    const sameness = resourceLink ?? `${name} ${boot ? 'boot' : (deviceName ?? index)}`;
    if (disks.has(sameness)) continue;
    const namesakes = [...disks.values()].filter((other) => other.name === name).length;
    const byName = machineId + BY_NAME + name + (namesakes > 0 ? ` (${namesakes + 1})` : '');
    const platformId = resourceLink ? lastSegment(resourceLink) : byName;
    disks.set(sameness, { name, platformId, sizeGb, boot, independent: false });
  }
  return [...disks.values()];
}

export interface Surroundings {
  deploymentId: string;
  inventory: InventoryItem[];
  /** The disks that are resources of the deployment, each under the name that its machine lists it by. */
  resources: { name: string; platformId: string }[];
}

/** Adds what a machine's properties leave out: lasting ids, and which disks are not the deployment's. */
export async function identifyDisks(api: Vra8Api, machine: Machine, around: Surroundings): Promise<Disk[]> {
  const { deploymentId, inventory, resources } = around;
  const disks: Disk[] = [];
  for (const disk of await withLastingIds(api, machine, around)) {
    const { platformId, boot, name } = disk;
    const known = inventory.find((item) => item.platformId === platformId);
    const declared = resources.some((each) => each.platformId === platformId || each.name === name);
    const isUnknown = !known && !boot && !declared && !nameInId(platformId);
    // One that the account may not read counts as part of its machine, so a destroy has to show it first.
    const device = isUnknown ? await readBlockDevice(api, platformId).catch(unlessRefused) : undefined;
    const independent = device ? device.deploymentId !== deploymentId : (known?.independent ?? false);
    disks.push({ ...disk, independent, adapterState: { declared } });
  }
  return disks;
}

/** A disk keeps the id that the record has for it, whether or not it has a link today. */
async function withLastingIds(api: Vra8Api, machine: Machine, { inventory, resources }: Surroundings) {
  const { platformId: machineId, disks } = machine;
  const known = inventory.filter((item) => item.kind === 'disk' && item.machineId === machineId);
  const isKnown = (id: string) => known.some(({ platformId }) => platformId === id);
  const lacksId = disks.some(({ platformId }) => nameInId(platformId) && !isKnown(platformId));
  const devices = lacksId
    ? await api.get(path`/iaas/api/machines/${machineId}/disks`, pageOf(BlockDevice)).catch(unlessRefused)
    : undefined;

  const taken = new Set(disks.map(({ platformId }) => platformId));
  function idOf({ platformId, name }: Disk): string {
    if (isKnown(platformId)) return platformId;
    const candidates = nameInId(platformId)
      ? [
          ...(devices?.content ?? []).filter((device) => device.name === name).map(({ id }) => id),
          ...resources.filter((each) => each.name === name).map((each) => each.platformId),
          ...known
            .filter((item) => isCalled(item, name))
            .map((item) => item.platformId)
            .reverse(),
        ]
      : [machineId + BY_NAME + name].filter(isKnown);
    const id = candidates.find((candidate) => !taken.has(candidate)) ?? platformId;
    taken.add(id);
    return id;
  }
  return disks.map((disk) => ({ ...disk, platformId: idOf(disk) }));
}

/** vRA may add digits to the name that a disk was asked for by. */
function isCalled({ name, named }: InventoryItem, listedAs: string): boolean {
  return listedAs === name || (named === true && listedAs.replace(/-\d+$/, '') === name);
}

/** What an action's input takes for this disk. One that is known only by its name is looked up among the choices. */
export function linkTo({ platformId, name }: Disk, input: InputSchema | undefined): string {
  const listedAs = nameInId(platformId);
  if (!listedAs) return `/resources/disks/${platformId}`;
  const [only, another] = (input?.oneOf ?? []).filter(
    ({ title }) => title?.replace(/ \([^()]*\)$/, '') === listedAs,
  );
  if (typeof only?.const === 'string' && !another) return only.const;
  throw new Refusal(
    'not-on-offer',
    `vRA gives the disk "${name}" no id, and does not offer exactly one of that name.`,
  );
}
