import * as z from 'zod';
import { Text } from '../../../model/fields.ts';
import {
  ADDRESS_QUESTION,
  basicActions,
  connection,
  type Manifest,
  type Support,
} from '../../../model/manifest.ts';

const onEveryDeployment: Support['actions'] = [
  ...basicActions,
  'power-on',
  'power-off',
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
  'remove-machines',
  'run',
];

const fromMachines: Support = {
  actions: [...onEveryDeployment, 'add-machines'],
  instead: {
    'update-inputs':
      'It was made from machines, and has no inputs. Use resize, the disk actions or add-machines.',
  },
};

const fromTemplate: Support = {
  actions: [...onEveryDeployment, 'update-inputs'],
  instead: {
    'add-machines': 'Its catalog item or blueprint decides which machines it has. Use update-inputs.',
  },
};

export const vra8 = {
  // VCF Automation 9 needs `org`.
  settings: z.strictObject({ platform: z.literal('vra8'), ...connection, org: Text.optional() }),
  questions: { url: ADDRESS_QUESTION, placement: 'The project' },
  credentials: '{"username", "password"} or {"refreshToken"}',
  terraformTypes: { vra_deployment: ['id'], vra_machine: ['id'], vra_block_device: ['id'] },
  support: ({ source }) => (source === 'machines' ? fromMachines : fromTemplate),
  hasCatalogVersions: true,
} satisfies Manifest;
