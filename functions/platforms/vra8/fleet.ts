// Every machine that the account sees, from one listing of each service.
import * as z from 'zod';
import { Refusal } from '../../../model/problem.ts';
import { byHolder, type ListedMachine } from '../../rules/inventory/unmanaged.ts';
import type { Vra8Api } from './api.ts';
import { IaasMachine } from './iaas/wire.ts';
import { isMachine, toMachine } from './templated/observe.ts';
import { powerOf, Resource } from './wire.ts';

const Held = Resource.extend({ deploymentId: z.string().optional() });

/** Without an order the pages overlap. In this one, what is made meanwhile moves nothing. */
export const OLDEST_FIRST = { $orderby: 'createdAt asc' };

/** An account may be refused either listing. */
function unlisted(error: unknown): undefined {
  if (!(error instanceof Refusal)) throw error;
}

/** The first releases have no list of all resources. */
export async function listAllResources(api: Vra8Api, most?: number) {
  const address = '/deployment/api/resources';
  const isServed = await api.isFound(address, { $top: 1 });
  return isServed ? api.list(address, Held, OLDEST_FIRST, most) : undefined;
}

/** A deployment's machines, or nothing if neither service lists any that it could be among. */
export async function listFleet(api: Vra8Api): Promise<(id: string) => ListedMachine[] | undefined> {
  const [resources, built] = await Promise.all([
    listAllResources(api).catch(unlisted),
    api.list('/iaas/api/machines', IaasMachine, { $count: true }).catch(unlisted),
  ]);
  const resourcesOf = byHolder(resources ?? [], ({ deploymentId }) => deploymentId);
  const builtIn = byHolder(built ?? [], ({ deploymentId }) => deploymentId);
  return (id) => {
    // Only the deployment service has fields for a size.
    const sized = resourcesOf(id).filter((each) => isMachine(each) && each.syncStatus !== 'MISSING');
    if (sized.length > 0) return sized.map(toMachine);
    if (!built && resourcesOf(id).length === 0) return undefined;
    return builtIn(id).map(({ powerState, customProperties: { cpuCount, memoryInMB } }) => ({
      power: powerOf(powerState),
      cpus: cpuCount,
      memoryMb: memoryInMB,
    }));
  };
}
