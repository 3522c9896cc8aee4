import type { ActionName } from '../../model/actions.ts';
import type { Warning } from '../../model/api.ts';
import type { RolloutSummary } from '../../model/rollout.ts';
import { labelOf } from './places.ts';

export function phraseOf(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1).replaceAll('-', ' ');
}

const unusualTitles: Partial<Record<ActionName, string>> = {
  run: 'Run a platform action',
  'run-hooks': 'Call the hooks again',
  'renew-lease': 'Renew the platform’s lease',
  'add-machines': 'Add machine',
  'remove-machines': 'Remove machine',
  snapshot: 'Take snapshot',
  'revert-snapshot': 'Revert to snapshot',
};

export const titleOf = (action: ActionName) => unusualTitles[action] ?? phraseOf(action);

const warningTitles: Record<Warning['code'], string> = {
  'forced-off': 'The power was cut',
  'cancel-too-late': 'The cancel came too late',
  'clean-up-failed': 'Something was not put back',
  'hook-failed': 'The operation went on without a hook',
  'larger-than-declared': 'The deployment is larger than its offering declares',
  'may-have-duplicate': 'A duplicate may be left',
};

export const warningTitle = (code: Warning['code']) => warningTitles[code];

/** A kept disk's operations name it as `disk:<id>`. */
export const isKeptDisk = (deployment: string) => deployment.startsWith('disk:');

export const subjectOf = (deployment: string) => (isKeptDisk(deployment) ? 'a kept disk' : deployment);

/** What an action removes is a part of its deployment, and a colon would read as if it were the whole. */
export function headingOf({ action, deployment }: { action: ActionName; deployment: string }): string {
  const isPart = action === 'remove-machines' || action === 'remove-disk';
  return `${titleOf(action)}${isPart ? ' from' : ':'} ${subjectOf(deployment)}`;
}

const fieldNames = new Map([
  ['cpus', 'CPUs'],
  ['memoryMb', 'Memory'],
  ['other', 'Resource'],
  ['waitFor', 'Wait for'],
  ['lease.grace', 'Grace'],
  ['lease.expiresAt', 'Lease ends'],
  ['lease.platformExpiresAt', 'Platform’s lease ends'],
]);

/** A field as plans and drift name it, such as `disks.data.sizeGb`. */
export function fieldText(field: string): string {
  const [, disk, isKeep] = /^disks\.(.+?)(?:\.sizeGb|(\.keep))?$/.exec(field) ?? [];
  if (disk) return `${isKeep ? 'Keep the disk' : 'Disk'} ${disk}`;
  if (field.startsWith('inputs.')) return `Input ${field.slice('inputs.'.length)}`;
  return fieldNames.get(field) ?? labelOf(field);
}

export function rolloutTitle({ steps }: RolloutSummary): string {
  return phraseOf(steps.map(({ action }) => titleOf(action).toLowerCase()).join(', then '));
}
