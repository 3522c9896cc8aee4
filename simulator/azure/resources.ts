// Making, overwriting and removing a resource of any type.
import { checkMayWrite } from './blockers.ts';
import { releaseMachine, setUpDisk, setUpMachine, setUpSnapshot } from './compute.ts';
import { at, type Fields, fieldsAt, isFields, type Json, listAt, same, textAt } from './json.ts';
import { makeNicsFor } from './machine-nics.ts';
import { checkReferences, checkSubnetsMayGo, setUpNic, setUpPublicIp } from './network.ts';
import { ArmError } from './refusal.ts';
import { providers } from './seed.ts';
import { checkSize } from './skus.ts';
import { type Cloud, isWithin, nameIn, parentOf, type Resource, typeIn } from './state.ts';

/** A provider takes a key in any case, and answers in its own. */
const properKeys = ['id', 'publicIPAddress', 'privateIPAddress', 'ipConfigurations', 'diskSizeGB', 'vmSize'];
/** A provider never gives these back. */
const writeOnlyKeys = ['adminPassword', 'protectedSettings', 'customData'];

/** A provider takes these as text too, and answers with a number. */
const numberKeys = ['lun', 'diskSizeGB'];

const setUps: Record<string, (cloud: Cloud, resource: Resource, before?: Resource) => void> = {
  'microsoft.compute/virtualmachines'(cloud, vm, before) {
    makeNicsFor(vm, (id, body) => putResource(cloud, id, body, vm.madeBy));
    setUpMachine(cloud, vm, before);
  },
  'microsoft.compute/disks': setUpDisk,
  'microsoft.compute/snapshots': setUpSnapshot,
  'microsoft.network/networkinterfaces': setUpNic,
  'microsoft.network/publicipaddresses': setUpPublicIp,
  'microsoft.network/virtualnetworks': checkSubnetsMayGo,
  'microsoft.storage/storageaccounts'(_, { name, properties }) {
    properties.primaryEndpoints = { blob: `https://${name}.blob.core.windows.net/` };
  },
};

function asStored(value: Json): Json {
  if (Array.isArray(value)) return value.map(asStored);
  if (!isFields(value)) return value;
  const entries = Object.entries(value).flatMap(([key, inner = null]): [string, Json][] =>
    inner === null || writeOnlyKeys.includes(key)
      ? []
      : [
          [
            properKeys.find((proper) => same(proper, key)) ?? key,
            numberKeys.some((each) => same(each, key)) ? Number(inner) : asStored(inner),
          ],
        ],
  );
  return Object.fromEntries(entries);
}

/** What a provider can tell before anything is made. */
export function preflight(cloud: Cloud, id: string, body: Fields): void {
  cloud.requireGroup(id);
  const [namespace = '', kind = ''] = typeIn(id).split('/');
  const served = Object.entries(providers).find(([name]) => same(name, namespace))?.[1].types ?? [];
  if (!served.some((type) => same(type, kind)))
    throw new ArmError(
      400,
      'InvalidResourceType',
      `The resource type '${kind}' could not be found in the namespace '${namespace}'.`,
    );
  if (!/^[\w.-]{1,80}$/.test(nameIn(id)))
    throw new ArmError(400, 'InvalidResourceName', `Resource name ${nameIn(id)} is invalid.`);
  if (same(kind, 'storageAccounts') && !parentOf(id) && !/^[a-z0-9]{3,24}$/.test(nameIn(id)))
    throw new ArmError(400, 'AccountNameInvalid', `${nameIn(id)} is not a valid storage account name.`);
  const size = at(body, 'properties', 'hardwareProfile', 'vmSize');
  if (typeof size === 'string' && !size.startsWith('[')) checkSize(size);
}

/** What exists is overwritten in full, in silence. */
export function putResource(cloud: Cloud, id: string, body: Fields, madeBy?: string): Resource {
  preflight(cloud, id, body);
  checkMayWrite(cloud, id);
  const parent = parentOf(id);
  if (parent && !cloud.find(parent))
    throw new ArmError(404, 'ParentResourceNotFound', `Parent resource '${nameIn(parent)}' not found.`);

  const { world } = cloud;
  const before = cloud.find(id);
  const { properties, ...envelope } = fieldsAt(asStored(body));
  const resource: Resource = {
    ...(before ?? {
      id,
      type: typeIn(id).toLowerCase(),
      name: nameIn(id),
      guid: world.uuid(),
      createdAt: world.now,
      madeBy,
    }),
    envelope,
    properties: fieldsAt(properties),
    state: 'Succeeded',
    changedAt: world.time,
  };
  if (/SystemAssigned/i.test(textAt(envelope, 'identity', 'type')))
    fieldsAt(envelope, 'identity').principalId = resource.guid;
  checkReferences(cloud, resource);
  setUps[resource.type]?.(cloud, resource, before);
  const stored = Object.assign(before ?? resource, resource);
  cloud.resources.set(id.toLowerCase(), stored);
  if (stored.type === 'microsoft.network/virtualnetworks') storeSubnets(cloud, stored);
  return stored;
}

/** Subnets are resources of their own, and those that a network's declaration leaves out are removed. */
function storeSubnets(cloud: Cloud, { id, properties, madeBy }: Resource): void {
  const wanted = listAt(properties, 'subnets').map((subnet) =>
    putResource(
      cloud,
      `${id}/subnets/${textAt(subnet, 'name')}`,
      { properties: at(subnet, 'properties') },
      madeBy,
    ),
  );
  delete properties.subnets;
  for (const subnet of cloud.all())
    if (same(parentOf(subnet.id) ?? '', id) && !wanted.includes(subnet)) removeResource(cloud, subnet);
}

export function removeResource(cloud: Cloud, resource: Resource): void {
  for (const { id } of cloud.all()) if (isWithin(id, resource.id)) cloud.resources.delete(id.toLowerCase());
  if (resource.host) for (const taken of releaseMachine(cloud, resource)) removeResource(cloud, taken);
}
