import * as z from 'zod';
import { SecureAddress, storedOrFederated } from '../../../model/address.ts';
import { Text } from '../../../model/fields.ts';
import { basicActions, connection, type Manifest, type Support } from '../../../model/manifest.ts';
import { privacy } from './privacy.ts';

export const support = {
  actions: [
    ...basicActions,
    'reboot',
    'resize',
    'add-disk',
    'grow-disk',
    'detach-disk',
    'attach-disk',
    'remove-disk',
    'snapshot',
    'delete-snapshot',
    'remove-machines',
  ],
  instead: {
    suspend: 'Azure does not suspend a machine. Use power-off, which also ends its bill.',
    reset: 'Azure has no reset. Use reboot, or power-off with hard and then power-on.',
    'revert-snapshot': 'Azure cannot revert a disk. Make a disk from the snapshot there, and swap it in.',
    'add-machines': 'The template decides which machines there are. Deploy another one.',
    'update-inputs': 'A template’s parameters are fixed once it is deployed. Use resize or the disk actions.',
    run: 'Only vRA has actions of its own.',
  },
} as const satisfies Support;

export const azure = {
  settings: z.strictObject({
    platform: z.literal('azure'),
    ...connection,
    url: SecureAddress.default('https://management.azure.com'),
    loginUrl: SecureAddress.default('https://login.microsoftonline.com'),
    credentials: storedOrFederated('api://AzureADTokenExchange'),
    tenant: Text,
    subscription: Text,
  }),
  questions: {
    tenant: 'The tenant’s id',
    subscription: 'The subscription’s id',
    placement: 'The resource group',
  },
  credentials: '{"clientId", "clientSecret"} or {"clientId", "certificate"}',
  terraformTypes: {
    azurerm_template_deployment: ['id'],
    azurerm_resource_group_template_deployment: ['id'],
    azurerm_linux_virtual_machine: ['id'],
    azurerm_windows_virtual_machine: ['id'],
    azurerm_virtual_machine: ['id'],
    azurerm_network_interface: ['id'],
    azurerm_managed_disk: ['id'],
    azurerm_virtual_machine_data_disk_attachment: ['id'],
  },
  privacy,
  support: () => support,
  takesTemplates: 'An ARM template',
  listsOnePlacement: true,
  billsWhileAllocated: true,
} satisfies Manifest;
