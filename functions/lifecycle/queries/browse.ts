// What is read from a platform only to be shown.
import type { CatalogEntry, Offer } from '../../../model/api.ts';
import { Refusal } from '../../../model/problem.ts';
import { machinesCalled } from '../../rules/goals/select.ts';
import { noSuchEndpoint, placementOn } from '../admission/new-record.ts';
import { requireDeployment } from './read.ts';
import { adapterFor, connectTo, type Services } from '../services.ts';
import { visibleEndpoints } from '../teams/membership.ts';

/** Each machine costs a request. */
const MOST_MACHINES_ASKED = 5;

export function listCatalog(services: Services, name: string, placement?: string): Promise<CatalogEntry[]> {
  const endpoint = visibleEndpoints(services).find((candidate) => candidate.name === name);
  if (!endpoint) throw new Refusal('not-found', noSuchEndpoint(services, name));
  return connectTo(services, endpoint, placementOn(endpoint, placement)).catalog();
}

export async function listOffers(services: Services, name: string, machine?: string): Promise<Offer[]> {
  const record = await requireDeployment(services, name);
  if (record.gone || !record.observed.latest?.exists) return [];
  const { machines } = record.observed.latest;
  const asked = machine ? machinesCalled(machine, machines, 'machine') : machines;
  return adapterFor(services, record).offers(asked.slice(0, MOST_MACHINES_ASKED));
}
