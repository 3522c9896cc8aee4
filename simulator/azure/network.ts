import { checkMayDelete, referencesIn } from './blockers.ts';
import { fieldsAt, listAt, same, textAt } from './json.ts';
import { ArmError } from './refusal.ts';
import { location } from './seed.ts';
import { type Cloud, isWithin, parentOf, type Resource } from './state.ts';

/** A load balancer's pools and front ends are only fields of it here. */
export function checkReferences(cloud: Cloud, { id, properties }: Resource): void {
  for (const used of referencesIn(properties).filter(
    (each) => /\/Microsoft\.Network\//i.test(each) && !isWithin(each, id),
  )) {
    if (!cloud.find(/\/loadBalancers\//i.test(used) ? (parentOf(used) ?? used) : used))
      throw new ArmError(
        400,
        'InvalidResourceReference',
        `Resource ${used} referenced by resource ${id} was not found.`,
      );
  }
}

export function checkSubnetsMayGo(cloud: Cloud, { id, properties }: Resource): void {
  const staying = listAt(properties, 'subnets').map((subnet) => textAt(subnet, 'name'));
  for (const subnet of cloud.all('microsoft.network/virtualnetworks/subnets'))
    if (isWithin(subnet.id, id) && !staying.some((name) => same(name, subnet.name)))
      checkMayDelete(cloud, subnet);
}

const configurationsOf = ({ properties }: Resource) =>
  listAt(properties, 'ipConfigurations').map((each) => fieldsAt(each, 'properties'));

export function setUpNic(cloud: Cloud, nic: Resource): void {
  const others = cloud
    .all(nic.type)
    .filter(({ id }) => !same(id, nic.id))
    .flatMap(configurationsOf);
  for (const configuration of configurationsOf(nic)) {
    const subnet = cloud.require(textAt(configuration, 'subnet', 'id'));
    const taken = others
      .filter((other) => same(textAt(other, 'subnet', 'id'), subnet.id))
      .map((other) => other.privateIPAddress);
    const prefix = textAt(subnet.properties, 'addressPrefix').replace(/\d+\/\d+$/, '');
    // Azure keeps the first four addresses of a subnet.
    const free = Array.from({ length: 251 }, (_, index) => `${prefix}${index + 4}`).find(
      (address) => !taken.includes(address),
    );
    configuration.privateIPAddress ??= free;
    const address = textAt(configuration, 'privateIPAddress');
    if (!address)
      throw new ArmError(400, 'SubnetIsFull', `Subnet ${subnet.name} does not have enough capacity.`);
    if (taken.includes(address))
      throw new ArmError(400, 'PrivateIPAddressInUse', `The private IP address ${address} is in use.`);
    others.push(configuration);
  }
}

export function setUpPublicIp(cloud: Cloud, { id, type, properties }: Resource, before?: Resource): void {
  properties.ipAddress =
    before?.properties.ipAddress ?? `203.0.113.${1 + Math.floor(cloud.world.random() * 254)}`;
  const label = textAt(properties, 'dnsSettings', 'domainNameLabel');
  if (!label) return;
  const fqdn = `${label}.${location}.cloudapp.azure.com`;
  if (
    cloud
      .all(type)
      .some((other) => !same(other.id, id) && textAt(other.properties, 'dnsSettings', 'fqdn') === fqdn)
  )
    throw new ArmError(400, 'DnsRecordInUse', `DNS record ${fqdn} is already used by another public IP.`);
  fieldsAt(properties, 'dnsSettings').fqdn = fqdn;
}
