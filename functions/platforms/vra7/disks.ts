// A machine's data lists its disks only by place, and removing one can renumber the rest. The lasting ids are
// in its Reconfigure template.
import type { Disk } from '../../../model/observation.ts';
import { actions, offerOf, templateOf } from './actions.ts';
import { unlessRefused } from './api.ts';
import type { Inspection } from './inspection.ts';
import { disksIn } from './reconfigure.ts';

const naturalOrder = new Intl.Collator('en', { numeric: true });

export async function readDisks(inspection: Inspection): Promise<Disk[]> {
  const { view } = inspection;
  const volumes = view.data.DISK_VOLUMES.map(({ data }) => data).sort((a, b) =>
    naturalOrder.compare(a.DISK_INPUT_ID, b.DISK_INPUT_ID),
  );
  const sizes = volumes.map(({ DISK_CAPACITY }) => DISK_CAPACITY);
  const ids = (await idsInTemplate(inspection, sizes)) ?? (await idsOnRecord(inspection, sizes.length));
  return volumes.map(({ DISK_INPUT_ID: place, DISK_CAPACITY: sizeGb, DISK_LABEL: label }, index) => ({
    name: label ?? `Hard disk ${index + 1}`,
    platformId: ids?.[index] ?? `${view.id}/${place}`,
    sizeGb,
    boot: index === 0,
    independent: false,
  }));
}

/** Answers nothing unless the template is on offer, and has a disk for each of these sizes. */
async function idsInTemplate({ api, offers }: Inspection, sizes: number[]): Promise<string[] | undefined> {
  const offer = offerOf(actions.reconfigure, offers);
  const template = offer && (await templateOf(api, offer).catch(unlessRefused));
  const unclaimed = (template && disksIn(template.data)) ?? [];
  const ids = sizes.flatMap((size) => {
    const index = unclaimed.findIndex(({ data }) => data.size === size);
    return (index === -1 ? undefined : unclaimed.splice(index, 1)[0]?.data.externalId) ?? [];
  });
  return ids.length === sizes.length ? ids : undefined;
}

/** A parked, suspended or busy machine has no template. While it has as many disks as we know of, they are those. */
async function idsOnRecord(
  { view, known, checkIdle }: Inspection,
  count: number,
): Promise<string[] | undefined> {
  const ids = known
    .filter(({ kind, platformId }) => kind === 'disk' && !platformId.startsWith(`${view.id}/`))
    .map(({ platformId }) => platformId);
  if (ids.length === count) return ids;
  if (ids.length > 0) await checkIdle();
  return undefined;
}
