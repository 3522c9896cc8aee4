import type { InstallationFinding } from '../../model/checkup.ts';
import type { Config, Endpoint } from '../../model/config.ts';
import type { DeploymentRecord } from '../../model/records/deployment.ts';
import { isInCustody } from '../rules/inventory/import.ts';
import { endpointIsGone, idsGoneIfAbsent } from '../rules/inventory/installation.ts';
import type { Rights } from '../rules/teams/rights.ts';
import { platformIdOf } from '../rules/status/status.ts';
import { demandingProof } from './endpoints/proof.ts';
import type { Adapter, Subject } from './ports/adapter.ts';
import type {
  Clock,
  EventBus,
  Log,
  Encryptor,
  ReadCredentials,
  Workers,
  Workflows,
} from './ports/infrastructure.ts';
import { Draft } from './store/draft.ts';
import type { Store } from './store/index.ts';
import type { HookCaller } from './ports/hooks.ts';

/** All that the life cycle works with. */
export interface Ports {
  config: Config;
  clock: Clock;
  randomId: () => string;
  log: Log;
  store: Store;
  workflows: Workflows;
  bus: EventBus;
  encryptor: Encryptor;
  workers: Workers;
  hooks: HookCaller;
  connect: (endpoint: Endpoint, subject: Subject) => Adapter;
  /** For the proxy before the identity provider. An adapter gets its credentials through its sessions. */
  readCredentials?: ReadCredentials;
  /** Checks the account that the functions run in, where there is one. */
  checkHost?: () => Promise<InstallationFinding[]>;
}

/** Each handler says on whose behalf it works. What those rights hide reads as not found. */
export interface Services extends Ports {
  rights: Rights;
  /** The reason that the caller gives for passing a freeze. */
  override?: string;
}

export function findEndpoint({ config }: Services, name: string): Endpoint | undefined {
  return config.endpoints.find((endpoint) => endpoint.name === name);
}

/** The endpoint that a record names, if it is still configured for that platform. */
export function ownEndpointOf(services: Services, record: DeploymentRecord): Endpoint | undefined {
  const endpoint = findEndpoint(services, record.endpoint);
  return endpoint?.platform === record.platform ? endpoint : undefined;
}

export function endpointOf(services: Services, record: DeploymentRecord): Endpoint {
  const endpoint = ownEndpointOf(services, record);
  if (!endpoint) throw endpointIsGone(record);
  return endpoint;
}

export function subjectOf(record: DeploymentRecord): Subject {
  const { id, name, placement, adapterState } = record;
  // A teardown ends when the adapter finds nothing, so it must not look for a machine that is spared.
  const isTeardown = record.work.queue[0]?.action === 'destroy';
  const inventory = record.observed.inventory.filter(
    (item) => isInCustody(item) && !(isTeardown && item.notOwnedReason),
  );
  return {
    id,
    name,
    placement,
    platformId: platformIdOf(record),
    inventory,
    goneIfAbsent: idsGoneIfAbsent(record),
    lastSeen: record.observed.latest,
    adapterState,
  };
}

export function adapterFor(services: Services, record: DeploymentRecord): Adapter {
  return adapterOn(services, new Draft(record));
}

/** The same, and it notes on the draft where it has seen the deployment. */
export function adapterOn(services: Services, draft: Draft): Adapter {
  const endpoint = endpointOf(services, draft.record);
  return demandingProof(services.connect(endpoint, subjectOf(draft.record)), endpoint, draft);
}

/** An adapter for questions that are about no deployment. */
export function connectTo(
  services: Services,
  endpoint: Endpoint,
  placement = endpoint.placement ?? '',
): Adapter {
  return services.connect(endpoint, {
    id: '',
    name: endpoint.name,
    placement,
    inventory: [],
    adapterState: {},
  });
}
