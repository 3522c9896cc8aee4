import * as z from 'zod';
import { SecureAddress } from '../../../model/address.ts';
import { Text } from '../../../model/fields.ts';
import {
  ADDRESS_QUESTION,
  basicActions,
  connection,
  type Manifest,
  type Support,
} from '../../../model/manifest.ts';
import { privacy } from './privacy.ts';

export const support = {
  actions: [
    ...basicActions,
    'suspend',
    'reboot',
    'reset',
    'resize',
    'add-disk',
    'grow-disk',
    'detach-disk',
    'attach-disk',
    'remove-disk',
    'snapshot',
    'revert-snapshot',
    'delete-snapshot',
    'add-machines',
    'remove-machines',
  ],
  instead: {
    'update-inputs': 'A vApp has no inputs. Use resize, the disk actions or add-machines.',
    run: 'Only vRA has actions of its own.',
  },
} as const satisfies Support;

export const vcd = {
  settings: z.strictObject({
    platform: z.literal('vcd'),
    ...connection,
    // Terraform's provider wants the address with /api, so people have it that way.
    url: SecureAddress.transform((url) => url.replace(/\/api\/?$/, '')),
    org: Text,
  }),
  questions: { url: ADDRESS_QUESTION, org: 'The organization', placement: 'The VDC' },
  credentials: '{"username", "password"} or {"apiToken"}',
  terraformTypes: {
    // In early releases of the provider, such as 2.4, the id of these two was their name.
    vcd_vapp: ['href', 'id'],
    vcd_vapp_vm: ['href', 'id'],
    vcd_vm: ['id'],
    vcd_cloned_vapp: ['id'],
    vcd_independent_disk: ['id'],
  },
  privacy,
  support: () => support,
  holdsOneSnapshot: true,
  sharesCalls: true,
  listsFleet: true,
} satisfies Manifest;
