// The NICs and public addresses that Compute makes from a machine's networkInterfaceConfigurations.
import { at, type Fields, fieldsAt, type Json, listAt, textAt } from './json.ts';
import { groupIn, type Resource } from './state.ts';

/** The machine then shows only the NICs' ids, as in the example in Compute's specification. */
export function makeNicsFor(vm: Resource, put: (id: string, body: Fields) => void): void {
  const configurations = listAt(vm.properties, 'networkProfile', 'networkInterfaceConfigurations');
  if (configurations.length === 0) return;

  function make(type: string, from: Json, properties: Fields): string {
    const name = `${textAt(from, 'name')}-${vm.guid.slice(0, 8)}`;
    const id = `${groupIn(vm.id)}/providers/Microsoft.Network/${type}/${name}`;
    put(id, { location: vm.envelope.location, properties });
    return id;
  }
  const optionOf = (from: Json) => ({ deleteOption: textAt(from, 'properties', 'deleteOption') || 'Detach' });

  function ipConfiguration(given: Json): Fields {
    const address = at(given, 'properties', 'publicIPAddressConfiguration');
    const publicIPAddress = address && {
      id: make('publicIPAddresses', address, {}),
      properties: optionOf(address),
    };
    const subnet = fieldsAt(given, 'properties', 'subnet');
    return { name: textAt(given, 'name'), properties: { subnet, publicIPAddress } };
  }

  const networkInterfaces = configurations.map((given) => {
    const ipConfigurations = listAt(given, 'properties', 'ipConfigurations').map(ipConfiguration);
    return { id: make('networkInterfaces', given, { ipConfigurations }), properties: optionOf(given) };
  });
  vm.properties.networkProfile = { networkInterfaces };
}
