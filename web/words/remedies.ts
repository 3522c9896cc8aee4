// Remedies as things to do on the page.
import { type Remedy, type RemedyWording, wordsFor } from '../../model/remedy.ts';
import { pages } from '../../model/web-console.ts';
import { titleOf } from './names.ts';

/** The labels of the boxes that give each consent. */
export const consentLabels = {
  allowDataLoss: 'Go ahead even if data would be lost',
  allowRestart: 'Restart the machine if that is needed',
  replace: 'Replace a snapshot that is in the way',
};

/** The page shows it already, or has the button for it beside the sentences. */
const atHand = () => '';

const onThePage: RemedyWording<string> = {
  consent: ({ field }) => `To go ahead, tick “${consentLabels[field]}”.`,
  'plan-again': () => 'Look at the plan as it is now, and confirm again.',
  approve: atHand,
  retry: () => 'Retry to carry on.',
  resolve: () => 'Look on the platform, and then resolve it.',
  recreate: () => 'Choose another name, or apply its file from the command line.',
  'override-freeze': () =>
    'If it cannot wait, an administrator can override the freeze at the top of the page.',
  'review-rollout': () => 'The page of rollouts has a line for each of its deployments.',

  unprotect: ({ deployment }) => `Protection is turned off in the settings of ${deployment}.`,
  manage: () => 'An operator can let Tenure manage it, from the command line.',
  refresh: () => 'To see how it ended, refresh the deployment.',
  restore: () => 'To bring it back, restore it.',
  'restore-or-destroy': () => 'On its page, restore it, or destroy it now to free its name.',
  destroy: () => 'You can destroy the deployment yourself.',
  release: () => `If it is gone for good, choose “${titleOf('release')}”.`,
  export: atHand,
  'list-actions': atHand,
  'set-team': ({ team }) => `The deployment can be moved to the team ${team} from the command line.`,
  'set-endpoint': () => 'An administrator can say which endpoint it is on, from the command line.',
  discover: ({ endpoint }) => `An administrator can look for it on ${endpoint} later.`,

  'extend-lease': () => 'To keep it, extend its lease.',
  'set-lease': () => 'The lease is at the policy’s limit, so only an administrator can give more time.',
  'renew-lease': () => `To try again, choose “${titleOf('renew-lease')}”.`,
  'shorten-lease': atHand,
  'fit-quota': atHand,

  'review-drift': atHand,
  'reread-drift': () => 'Close this, and refresh the deployment.',
  'accept-drift': () => 'You can accept the drift instead.',
  'repair-drift': () => 'To make it again, repair the drift.',
  adopt: () => 'Move that out, adopt it, or destroy the deployment yourself.',

  'run-hooks': () => `To try again, choose “${titleOf('run-hooks')}”.`,
  'skip-hook': () => 'An administrator can skip the hook on the deployment’s page.',

  'list-kept-disks': atHand,
  'delete-kept-disk': () => 'A kept disk is deleted on the page of kept disks.',

  'remove-machine': () => 'Remove the machine on its deployment’s page.',
  'delete-snapshot': () => 'Delete the snapshot on the page of snapshots.',
  'add-lease-or-schedule': () => 'Give it a lease or a schedule on its page.',
  import: () => 'It can be imported from the command line.',
};

/** The sentences, followed by the remedy if there is one. */
export function withRemedy(sentences: string, remedy: Remedy | undefined): string {
  const advice = remedy && wordsFor(onThePage, remedy);
  return advice ? `${sentences} ${advice}` : sentences;
}

/** The page on which the remedy is carried out. */
export function pageFor({ kind, params }: Remedy): { href: string; text: string } | undefined {
  if (kind === 'list-kept-disks' || kind === 'delete-kept-disk')
    return { href: '/disks', text: 'See the kept disks' };
  if (kind === 'review-rollout') return { href: pages.rollout(params.id), text: 'View the rollout' };
  if ('operationId' in params)
    return { href: pages.operation(params.operationId), text: 'View the operation' };
  return 'deployment' in params
    ? { href: pages.deployment(params.deployment), text: `Open ${params.deployment}` }
    : undefined;
}
