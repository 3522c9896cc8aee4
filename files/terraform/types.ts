// The types of resource that Tenure takes over.
import type { Endpoint } from '../../model/config.ts';

const platforms = new Map<string, Endpoint['platform']>([
  ['vra_deployment', 'vra8'],
  ['vra_machine', 'vra8'],
  ['vra_block_device', 'vra8'],
  ['vra7_deployment', 'vra7'],
  ['vcd_vapp', 'vcd'],
  ['vcd_vapp_vm', 'vcd'],
  ['vcd_vm', 'vcd'],
  ['vcd_independent_disk', 'vcd'],
  ['azurerm_template_deployment', 'azure'],
  ['azurerm_resource_group_template_deployment', 'azure'],
]);

export function platformOf(type: string): Endpoint['platform'] | undefined {
  return platforms.get(type);
}
