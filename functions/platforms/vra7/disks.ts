// A machine's data lists its disks only by place, and removing one can renumber the rest. The lasting ids are
// in its Reconfigure template.
import * as z from 'zod';
import type { Machine } from '../../../model/observation.ts';
import { actions, offerOf, templateOf } from './actions.ts';
import { unlessRefused } from './api.ts';
import type { Inspection } from './inspection.ts';
import { disksIn } from './reconfigure.ts';

interface Volume {
  id: string;
  sizeGb: number;
  label?: string | null;
}

const naturalOrder = new Intl.Collator('en', { numeric: true });

/** The id of a disk that is known only by its place starts with its machine's. */
const isPlaceOn = (machineId: string, diskId: string) => diskId.startsWith(`${machineId}/`);

export async function readDisks(
  inspection: Inspection,
  inTeardown: boolean,
): Promise<Pick<Machine, 'disks' | 'disksInDoubt'> & { diskOrder: string[] }> {
  const { id: machineId, data } = inspection.view;
  const byPlace = data.DISK_VOLUMES.map(({ data: volume }) => ({
    id: `${machineId}/${volume.DISK_INPUT_ID}`,
    sizeGb: volume.DISK_CAPACITY,
    label: volume.DISK_LABEL,
  })).sort((a, b) => naturalOrder.compare(a.id, b.id));

  const volumes = await identify(byPlace, inspection, inTeardown);
  const disks = volumes.map(({ id, sizeGb, label }, index) => ({
    name: label ?? `Hard disk ${index + 1}`,
    platformId: id,
    sizeGb,
    boot: index === 0,
    independent: false,
  }));
  const hasLostItsIds =
    volumes === byPlace &&
    inspection.known.some(({ kind, platformId }) => kind === 'disk' && !isPlaceOn(machineId, platformId));
  return hasLostItsIds
    ? { disks, disksInDoubt: true, diskOrder: lastOrder(inspection) }
    : { disks, diskOrder: volumes.map(({ id }) => id) };
}

/** The disks' ids by place, as the last look found them. The record itself sorts disks by name. */
function lastOrder({ lastSeen }: Inspection): string[] {
  return z.array(z.string()).catch([]).parse(lastSeen?.adapterState?.diskOrder);
}

/** The machine's data is what proves a change, so it says which disks there are unless nothing else agrees with it. */
async function identify(byPlace: Volume[], inspection: Inspection, inTeardown: boolean): Promise<Volume[]> {
  const known = inspection.known.filter(({ kind }) => kind === 'disk').map(({ platformId }) => platformId);
  const byLastPlace = new Set([...lastOrder(inspection).filter((id) => known.includes(id)), ...known]);
  const lasting = [...byLastPlace].filter((id) => !isPlaceOn(inspection.view.id, id));
  // Disks go with their machine, so telling them apart again is not worth two requests for each machine.
  const trustsRecord = inTeardown && lasting.length === byPlace.length;
  const configured = trustsRecord ? undefined : await configuredVolumes(inspection);

  // A parked, suspended or busy machine has no template. While it has as many disks as the record, they are those.
  // No machine is without disks, so data that lists none has left them out.
  const ids = [idsBySize(byPlace, configured ?? []), lasting].find(
    ({ length }) => length > 0 && length === byPlace.length,
  );
  if (ids) return byPlace.map((volume, index) => ({ ...volume, id: ids[index] ?? volume.id }));
  if (!configured && known.length !== byPlace.length) await inspection.checkIdle();
  return configured ?? byPlace;
}

/** Answers nothing unless the template is on offer, and has an id for every disk. */
async function configuredVolumes({ api, offers }: Inspection): Promise<Volume[] | undefined> {
  const offer = offerOf(actions.reconfigure, await offers());
  const template = offer && (await templateOf(api, offer).catch(unlessRefused));
  const disks = (template && disksIn(template.data)) ?? [];
  const volumes = disks.flatMap(({ data }) =>
    data.externalId ? { id: data.externalId, sizeGb: data.size } : [],
  );
  return disks.length > 0 && volumes.length === disks.length ? volumes : undefined;
}

/** Pairs each volume with the first configured one of its size that is not taken. */
function idsBySize(volumes: Volume[], configured: Volume[]): string[] {
  const taken = new Set<string>();
  for (const { sizeGb } of volumes) {
    const match = configured.find((other) => other.sizeGb === sizeGb && !taken.has(other.id));
    if (match) taken.add(match.id);
  }
  return [...taken];
}
