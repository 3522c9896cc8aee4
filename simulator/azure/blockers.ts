// What stands in the way of changing or deleting a resource.
import { isFields, type Json, same, textAt } from './json.ts';
import { ArmError } from './refusal.ts';
import { type Cloud, isWithin, type Resource } from './state.ts';

/** The types that cannot be deleted while something refers to them. */
const inUseCodes: Record<string, string> = {
  'microsoft.network/networkinterfaces': 'NicInUse',
  'microsoft.network/virtualnetworks': 'InUseSubnetCannotBeDeleted',
  'microsoft.network/virtualnetworks/subnets': 'InUseSubnetCannotBeDeleted',
  'microsoft.network/publicipaddresses': 'PublicIPAddressCannotBeDeleted',
  'microsoft.network/networksecuritygroups': 'InUseNetworkSecurityGroupCannotBeDeleted',
  'microsoft.network/routetables': 'InUseRouteTableCannotBeDeleted',
  'microsoft.network/loadbalancers': 'LoadBalancerInUse',
  'microsoft.compute/availabilitysets': 'OperationNotAllowed',
};

export function referencesIn(value: Json | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(referencesIn);
  if (!isFields(value)) return [];
  return typeof value.id === 'string' ? [value.id] : Object.values(value).flatMap(referencesIn);
}

/** A lock covers all beneath it, and also keeps what is above it from being deleted. */
function checkLocks(cloud: Cloud, id: string, isDeletion: boolean): void {
  if (/\/Microsoft\.Authorization\/locks\//i.test(id)) return;
  for (const lock of cloud.all('microsoft.authorization/locks')) {
    const scope = lock.id.replace(/\/providers\/Microsoft\.Authorization\/locks\/[^/]+$/i, '');
    const blocks = isDeletion
      ? isWithin(id, scope) || isWithin(scope, id)
      : isWithin(id, scope) && same(textAt(lock.properties, 'level'), 'ReadOnly');
    if (!blocks) continue;
    const message = `The scope '${id}' cannot perform ${isDeletion ? 'delete' : 'write'} operation because following scope(s) are locked: '${scope}'. Please remove the lock and try again.`;
    throw new ArmError(409, 'ScopeLocked', message);
  }
}

export function checkMayWrite(cloud: Cloud, id: string): void {
  checkLocks(cloud, id, false);
}

export function checkNotLocked(cloud: Cloud, id: string): void {
  checkLocks(cloud, id, true);
}

export function checkMayDelete(
  cloud: Cloud,
  { id, type, name, managedBy, reservedUntil = 0 }: Resource,
): void {
  checkNotLocked(cloud, id);
  if (managedBy)
    throw new ArmError(
      cloud.switches.attachedDiskStatus,
      'OperationNotAllowed',
      `Disk ${name} is attached to VM ${managedBy}.`,
    );

  const code = inUseCodes[type];
  const user = cloud
    .all()
    .find(
      (other) => !isWithin(other.id, id) && referencesIn(other.properties).some((used) => isWithin(used, id)),
    );
  if (code && user) throw new ArmError(400, code, `${name} is in use by ${user.id} and cannot be deleted.`);
  if (reservedUntil > cloud.world.now)
    throw new ArmError(
      400,
      'NicReservedForAnotherVm',
      `Nic ${name} is reserved for another Virtual Machine for 180 seconds.`,
    );
}
