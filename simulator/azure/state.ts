import type { World } from '../world.ts';
import { type Fields, type Json, same } from './json.ts';
import { ArmError, notFound } from './refusal.ts';
import { groups, subscription } from './seed.ts';

export type PowerState = 'starting' | 'running' | 'stopping' | 'stopped' | 'deallocating' | 'deallocated';

export interface Resource {
  id: string;
  /** Such as `microsoft.network/virtualnetworks/subnets`. */
  type: string;
  name: string;
  /** location, tags, sku, zones and the like. */
  envelope: Fields;
  properties: Fields;
  state: string;
  guid: string;
  createdAt: number;
  changedAt: string;
  /** The correlation id of the deployment that made it. */
  madeBy?: string;
  running?: Operation;
  /** For a machine. After a failed resize, `size` is not the one that its properties show. */
  host?: { power: PowerState; size: string };
  /** For a disk. */
  managedBy?: string;
  /** For a NIC. */
  reservedUntil?: number;
}

export interface Operation {
  id: string;
  status: 'InProgress' | 'Succeeded' | 'Failed' | 'Canceled';
  endedAt?: number;
  error?: ArmError;
  /** What its Location address answers in the end. */
  result?: Json;
}

export interface Step {
  kind: 'Create' | 'Read';
  target: string;
  state: 'Running' | 'Succeeded' | 'Failed';
  startedAt: number;
  endedAt?: number;
  /** Its own run, though a namesake may have replaced that in the history since. */
  nested?: Deployment;
  error?: ArmError;
}

export interface Deployment {
  id: string;
  tags: Fields;
  mode: string;
  state: 'Accepted' | 'Running' | 'Succeeded' | 'Failed' | 'Canceled' | 'Deleting';
  correlationId: string;
  timestamp: string;
  parameters: Fields;
  steps: Step[];
  isNested: boolean;
  outputs?: Fields;
  error?: ArmError;
  /** Set while it runs. */
  cancel?: () => void;
}

export function typeIn(id: string): string {
  const [, namespace = '', pairs = ''] =
    /^.*\/providers\/([^/]+\.[^/]+)((?:\/[^/]+\/[^/]+)+)$/i.exec(id) ?? [];
  return namespace + pairs.replaceAll(/(\/[^/]+)\/[^/]+/g, '$1');
}

export const nameIn = (id: string) => id.slice(id.lastIndexOf('/') + 1);
export const groupIn = (id: string) => id.split('/').slice(0, 5).join('/');
export const isWithin = (id: string, scope: string) =>
  `${id}/`.toLowerCase().startsWith(`${scope.toLowerCase()}/`);

export function parentOf(id: string): string | undefined {
  return typeIn(id).split('/').length > 2 ? id.split('/').slice(0, -2).join('/') : undefined;
}

/** One subscription. Every map is keyed in lower case. */
export class Cloud {
  readonly resources = new Map<string, Resource>();
  readonly deployments = new Map<string, Deployment>();
  readonly operations = new Map<string, Operation>();
  readonly activity: { at: number; resourceId: string; clientRequestId: string }[] = [];

  constructor(readonly world: World) {}

  get switches() {
    return this.world.settings.azure;
  }

  find(id: string): Resource | undefined {
    return this.resources.get(id.toLowerCase());
  }

  require(id: string): Resource {
    const resource = this.find(id);
    if (resource) return resource;
    throw notFound(id);
  }

  all(type?: string): Resource[] {
    return [...this.resources.values()].filter((resource) => resource.type === (type ?? resource.type));
  }

  /** The id of the group that holds `id`, as it is properly spelled. */
  requireGroup(id: string): string {
    const asked = nameIn(groupIn(id));
    const name = groups.find((candidate) => same(candidate, asked));
    if (name) return `${subscription}/resourceGroups/${name}`;
    throw new ArmError(404, 'ResourceGroupNotFound', `Resource group '${asked}' could not be found.`);
  }

  /** An id as an answer has it. */
  spell(id: string): string {
    return this.switches.idCaseVaries
      ? id.replace(/(?<=\/resourceGroups\/)[^/]+/i, (group) => group.toUpperCase())
      : id;
  }
}
