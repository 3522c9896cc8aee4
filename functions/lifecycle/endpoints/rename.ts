// An endpoint that reaches the same installation with the same account takes over from one that was renamed.
import type { Endpoint } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Refusal } from '../../../model/problem.ts';
import { withEvent } from '../../rules/operations/events.ts';
import { addressOf, areApart, isUnplaced, showsAnything } from '../../rules/inventory/installation.ts';
import { revised } from '../../rules/revise.ts';
import { TryLater } from '../ports/adapter.ts';
import { connectTo, ownEndpointOf, type Services, subjectOf } from '../services.ts';
import { freeSlots } from '../queue/slots.ts';
import { startWaiting } from '../queue/start.ts';
import { endpointsOf } from '../teams/membership.ts';
import { rememberEndpoints } from './names.ts';
import { lastKnownPlace } from './proof.ts';

/** Answers with the record as moved, for the caller to save, or with the same one. It may call a platform. */
export async function followRename(services: Services, record: DeploymentRecord): Promise<DeploymentRecord> {
  const heir = await findHeir(services, record);
  if (!heir) return record;
  const { endpoint, installation } = heir;
  await leaveEndpoint(services, record, endpoint);
  const at = services.clock.now();
  return withEvent(moveTo(record, { endpoint, installation }, at), {
    type: 'deployment.updated',
    at,
    message: `The endpoint is now "${endpoint}", which reaches the same installation as "${record.endpoint}" did, with the same account.`,
  });
}

type Place = Pick<DeploymentRecord, 'endpoint' | 'installation'>;

/** The same for a record that was only read. A platform that cannot be asked leaves it as it is. */
export async function withRenameFollowed(
  services: Services,
  record: DeploymentRecord,
): Promise<DeploymentRecord> {
  if (record.gone || candidatesFor(services, record).length === 0) return record;
  const moved = await services.store.deployments
    .replace(record.name, (latest) => (latest?.id === record.id ? followRename(services, latest) : undefined))
    .catch((error: unknown) => {
      if (!(error instanceof TryLater)) throw error;
    });
  return moved?.id === record.id ? moved : record;
}

/** What failed for want of an endpoint is tried again at once. */
export function moveTo(record: DeploymentRecord, place: Place, now: string): DeploymentRecord {
  return revised(record, {
    ...place,
    work: { inLineUntil: undefined },
    automation: { setback: undefined, reviewAt: now },
  });
}

/** Sees to what is filed under the old name. It comes before the move is saved, and is harmless to repeat. */
export async function leaveEndpoint(services: Services, record: DeploymentRecord, to: string): Promise<void> {
  const { endpoint: from, work } = record;
  await rememberEndpoints(services, [record]);
  if (ownEndpointOf(services, record)) return;
  await copyPauses(services, from, to);
  // The tick serves only the lines of configured endpoints.
  await startWaiting(services, from);
  await freeSlots(
    services,
    from,
    work.queue.map(({ id }) => id),
  );
}

/** The old ones stay, for the records that have not moved yet. */
async function copyPauses({ store }: Services, from: string, to: string): Promise<void> {
  await store.pauses.replace('all', (current) => {
    const pauses = current?.pauses ?? [];
    const theirs = pauses.filter(({ endpoint }) => endpoint === to);
    const copies = pauses
      .filter(({ endpoint }) => endpoint === from)
      .filter(
        ({ since, team, freeze }) =>
          !theirs.some((other) => other.since === since && other.team === team && other.freeze === freeze),
      )
      .map((pause) => ({ ...pause, endpoint: to }));
    return current && { pauses: [...pauses, ...copies] };
  });
}

/** If its endpoint's name was given to another address, only an endpoint at the old one. The team's own come first. */
function candidatesFor(services: Services, record: DeploymentRecord): Endpoint[] {
  const [own, address] = [ownEndpointOf(services, record), record.installation?.address];
  if (own && (address === undefined || address === addressOf(own))) return [];
  const allowed = endpointsOf(services, record.team);
  return services.config.endpoints
    .filter((endpoint) => endpoint.platform === record.platform && (!own || addressOf(endpoint) === address))
    .sort((a, b) => Number(allowed.includes(b.name)) - Number(allowed.includes(a.name)));
}

async function findHeir(services: Services, record: DeploymentRecord): Promise<Place | undefined> {
  let outage: TryLater | undefined;
  for (const endpoint of candidatesFor(services, record)) {
    try {
      const place =
        (await hasLostItsEndpoint(services, record)) && (await placeAsHeir(services, record, endpoint));
      if (place) return place;
    } catch (error) {
      if (error instanceof TryLater) outage = error;
      else if (!(error instanceof Refusal)) throw error;
    }
  }
  if (outage) throw outage;
  return undefined;
}

async function hasLostItsEndpoint(services: Services, record: DeploymentRecord): Promise<boolean> {
  const own = ownEndpointOf(services, record);
  return !own || areApart(record.installation ?? {}, await connectTo(services, own).access.identify());
}

/** Answers nothing unless this endpoint can take the record over. */
async function placeAsHeir(
  services: Services,
  record: DeploymentRecord,
  endpoint: Endpoint,
): Promise<Place | undefined> {
  const adapter = services.connect(endpoint, subjectOf(record));
  const { access } = adapter;
  if (access.isOutOfScope) return undefined;
  const [{ installation }, address] = [record, addressOf(endpoint)];
  const was = await lastKnownPlace(record, access);
  const isSameLogin = !ownEndpointOf(services, record) && (await access.inheritFrom(record.endpoint));
  if (isSameLogin && (was.address === address || isUnplaced(record)))
    return { endpoint: endpoint.name, installation: installation ?? { address } };

  const here = await access.identify();
  if (areApart(was, here) || !(isSameLogin || (was.account && was.account === here.account)))
    return undefined;
  // What is still being made cannot be looked for yet.
  const isThere =
    was.address === address ||
    (record.observed.inventory.length === 0
      ? was.id !== undefined && was.id === here.id
      : showsAnything(await adapter.observe()));
  return isThere ? { endpoint: endpoint.name, installation } : undefined;
}
