import type { Config, Endpoint } from '../../model/config.ts';
import { Refusal } from '../../model/problem.ts';
import type { DeploymentRecord } from '../../model/records.ts';
import { isInCustody } from '../rules/import.ts';
import type { Rights } from '../rules/rights.ts';
import { platformIdOf } from '../rules/standing.ts';
import type { Adapter, Subject } from './ports/adapter.ts';
import type { Clock, EventBus, Log, Sealer, Workers, Workflows } from './ports/infrastructure.ts';
import type { Store } from './store.ts';

/** All that the life cycle works with. */
export interface Services {
  config: Config;
  clock: Clock;
  randomId: () => string;
  log: Log;
  store: Store;
  workflows: Workflows;
  bus: EventBus;
  sealer: Sealer;
  workers: Workers;
  connect: (endpoint: Endpoint, subject: Subject) => Adapter;
  /** Set for one API request. What it hides reads as not found. */
  rights?: Rights;
}

export function findEndpoint({ config }: Services, name: string): Endpoint | undefined {
  return config.endpoints.find((endpoint) => endpoint.name === name);
}

export function endpointOf(services: Services, record: DeploymentRecord): Endpoint {
  const endpoint = findEndpoint(services, record.endpoint);
  if (endpoint?.platform === record.platform) return endpoint;
  const detail = `${record.name} is on the ${record.platform} endpoint "${record.endpoint}", which is not in the configuration.`;
  throw new Refusal('endpoint-misconfigured', detail);
}

export function adapterFor(services: Services, record: DeploymentRecord): Adapter {
  const { id, name, placement, note } = record;
  // A teardown ends when the adapter finds nothing, so it must not look for a machine that is spared.
  const isTeardown = record.queue[0]?.action === 'destroy';
  const inventory = record.inventory.filter((item) => isInCustody(item) && !(isTeardown && item.spared));
  const subject = { id, name, placement, platformId: platformIdOf(record), inventory, note };
  return services.connect(endpointOf(services, record), subject);
}
