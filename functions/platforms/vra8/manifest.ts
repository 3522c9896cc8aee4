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

const onEveryDeployment = [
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
  'remove-machines',
  'run',
] as const;

export const fromMachines = {
  actions: [...onEveryDeployment, 'add-machines'],
  instead: {
    'update-inputs':
      'The deployment was made from machines, and has no inputs. Use resize, the disk actions or add-machines.',
  },
} as const satisfies Support;

export const fromTemplate = {
  actions: [...onEveryDeployment, 'update-inputs'],
  instead: {
    'add-machines':
      'The catalog item or blueprint decides which machines the deployment has. Use update-inputs.',
  },
} as const satisfies Support;

export const vra8 = {
  // VCF Automation 9 needs `org`.
  settings: z.strictObject({ platform: z.literal('vra8'), ...connection, org: Text.optional() }),
  questions: { url: ADDRESS_QUESTION, placement: 'The project' },
  credentials: '{"username", "password"} or {"refreshToken"}',
  terraformTypes: { vra_deployment: ['id'], vra_machine: ['id'], vra_block_device: ['id'] },
  privacy,
  support: ({ source }) => (source === 'machines' ? fromMachines : fromTemplate),
  hasCatalogVersions: true,
  placesDisks: true,
  startsNewMachines: true,
  listsFleet: true,
} satisfies Manifest;
