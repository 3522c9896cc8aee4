// Azure ignores case in ids and returns them in any, so Tenure holds them in lower case.
import { path } from '../http.ts';

export const types = {
  deployment: 'microsoft.resources/deployments',
  machine: 'microsoft.compute/virtualmachines',
  disk: 'microsoft.compute/disks',
  snapshot: 'microsoft.compute/snapshots',
  nic: 'microsoft.network/networkinterfaces',
  lock: 'microsoft.authorization/locks',
} as const;

/** Captures what an id belongs to, its namespace, and its pairs of type and name. */
const ANATOMY = /^(.*)\/providers\/([^/]+\.[^/]+)((?:\/[^/]+\/[^/]+)+)$/;

export function idIn(group: string, type: string, name: string): string {
  return `${group}/providers/${type}/${name}`.toLowerCase();
}

/** Such as `microsoft.network/virtualnetworks/subnets`. A resource group has none. */
export function typeOf(id: string): string | undefined {
  const [, , namespace, pairs = ''] = ANATOMY.exec(id) ?? [];
  return namespace && namespace + pairs.replaceAll(/(\/[^/]+)\/[^/]+/g, '$1');
}

export function nameOf(id: string): string {
  return id.slice(id.lastIndexOf('/') + 1);
}

export function groupOf(id: string): string {
  return id.split('/').slice(0, 5).join('/');
}

/** A subnet is part of its network, and goes with it. A lock on the network is not, and does not. */
export function isPartOf(id: string, whole: string): boolean {
  return id.startsWith(`${whole}/`) && !id.includes('/providers/', whole.length);
}

export function pathOf(id: string): string {
  return id.replaceAll(/\/([^/]*)/g, (_, segment: string) => path`/${segment}`);
}
