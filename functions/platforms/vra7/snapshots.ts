// Snapshots are known only as the values that the forms of Revert and Delete Snapshot allow.
import * as z from 'zod';
import type { Machine, Snapshot } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { Purpose } from '../../lifecycle/ports/adapter.ts';
import { actions, type Offer, offerOf } from './actions.ts';
import { unlessRefused, type Vra7Api } from './api.ts';
import type { Fill } from './day2.ts';
import type { Inspection } from './inspection.ts';

const REFERENCE = 'provider-SnapshotReference';

const Reference = z.object({ id: z.string(), label: z.string() }).catchall(z.json());
type Reference = z.infer<typeof Reference>;
const Values = z.object({ values: z.array(z.object({ underlyingValue: Reference })) });

/** A reference's own id may be unique only on its machine. */
const idOf = (machineId: string, { id }: Reference) => `${machineId}/snapshots/${id}`;

/** They form a tree, and each answer has only the children of one. `iaasId` is not the id that addresses take. */
async function listReferences(
  api: Vra7Api,
  offer: Offer,
  name: string,
  iaasId: unknown,
): Promise<Reference[]> {
  const given = {
    'provider-MachineName': name,
    'provider-operationId': offer.bindingId,
    'provider-machineId': iaasId,
  };
  const entries = Object.entries(given).map(([key, value]) => ({ key, value: { type: 'string', value } }));
  const found = new Map<string, Reference>();

  async function addChildrenOf(parent: Reference | null): Promise<void> {
    const question = { dependencyValues: { entries }, associateValue: parent };
    const { values } = await api.ask(`${offer.address}/forms/request/${REFERENCE}/values`, question, Values);
    for (const { underlyingValue: child } of values) {
      if (found.has(child.id)) continue;
      found.set(child.id, child);
      await addChildrenOf(child);
    }
  }
  await addChildrenOf(null);
  return [...found.values()];
}

/** They cost several requests, so a look that does not need them reads them only if their number has changed. */
export async function snapshotsFor(purpose: Purpose, inspection: Inspection) {
  if (purpose.snapshots) return readSnapshots(inspection);
  const hasChanged = inspection.view.data.SNAPSHOT_LIST.length !== inspection.lastSeen?.snapshots?.length;
  if (!hasChanged || purpose.inTeardown) return undefined;
  return readSnapshots({ ...inspection, checkIdle: () => Promise.resolve() }).catch(unlessRefused);
}

/** Answers nothing if they cannot be read now, which leaves them as they were last seen. */
async function readSnapshots(inspection: Inspection): Promise<Snapshot[] | undefined> {
  const { api, view, known, checkIdle } = inspection;
  const offers = await inspection.offers();
  const offer = offerOf(actions.revertSnapshot, offers) ?? offerOf(actions.deleteSnapshot, offers);
  if (!offer) {
    if (known.filter(({ kind }) => kind === 'other').length !== view.data.SNAPSHOT_LIST.length)
      await checkIdle();
    return undefined;
  }
  const references = await listReferences(api, offer, view.name, view.data.machineId);
  return references.map((reference) => ({ name: reference.label, platformId: idOf(view.id, reference) }));
}

/** No source has this template's keys, so the name goes where the template seems to want it. */
export function namingSnapshot(name: string): Fill {
  return (data) => {
    const field = Object.keys(data).find((key) => /name$/i.test(key) && !/machine/i.test(key));
    return { ...data, [field ?? 'provider-name']: name };
  };
}

export function pickingSnapshot(machine: Machine, snapshot: Snapshot): Fill {
  return async (data, { api, offer, resource }) => {
    const references = await listReferences(api, offer, resource.name, machine.adapterState?.iaasId);
    const reference = references.find((each) => idOf(resource.id, each) === snapshot.platformId);
    if (reference) return { ...data, [REFERENCE]: reference };
    throw new Refusal(
      'missing',
      `The snapshot "${snapshot.name}" of ${machine.name} was deleted on the platform.`,
    );
  };
}
