import * as z from 'zod';
import { Text } from '../../../model/fields.ts';
import {
  ADDRESS_QUESTION,
  basicActions,
  connection,
  type Manifest,
  type Support,
} from '../../../model/manifest.ts';
import { privacy } from './privacy.ts';

export const NO_LOOSE_DISKS =
  'On vRA 7 a disk is part of its machine, and cannot be kept, detached or attached. Add a plain disk, and copy off what has to outlive the machine.';

export const support = {
  actions: [
    ...basicActions,
    'suspend',
    'reboot',
    'reset',
    'resize',
    'add-disk',
    'grow-disk',
    'remove-disk',
    'snapshot',
    'revert-snapshot',
    'delete-snapshot',
    'remove-machines',
    'update-inputs',
    'run',
  ],
  instead: {
    'add-machines':
      'The catalog item decides which machines the deployment has. Use update-inputs to raise a component’s _cluster.',
    'attach-disk': NO_LOOSE_DISKS,
    'detach-disk': NO_LOOSE_DISKS,
  },
} as const satisfies Support;

export const vra7 = {
  settings: z.strictObject({ platform: z.literal('vra7'), ...connection, tenant: Text }),
  questions: { url: ADDRESS_QUESTION, tenant: 'The tenant', placement: 'The business group' },
  credentials: '{"username", "password"}',
  // Its `id` is its request's, which only the requester may be able to read. Old providers saved no other.
  privacy,
  terraformTypes: { vra7_deployment: ['deployment_id', 'id'], vra7_resource: ['id'] },
  support: () => support,
  nestsInputs: true,
  takesComponentProperties: true,
} satisfies Manifest;
