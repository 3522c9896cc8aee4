// Remedies as commands, for the command line and for notices, whose readers have no page in front of them.
import { type Remedy, type RemedyWording, wordsFor } from './remedy.ts';
import { timeText } from './wording.ts';

interface Advice {
  text: string;
  command?: string;
}

const run = (lead: string, words: string): Advice => ({
  text: `${lead}: tenure ${words}`,
  command: `tenure ${words}`,
});

/** A platform's names can hold anything, and must stay one word when the command is pasted into a shell. */
const quoted = (word: string) => (/^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

const options = { allowDataLoss: '--allow-data-loss', allowRestart: '--allow-restart', replace: '--replace' };

const inATerminal: RemedyWording<Advice> = {
  consent: ({ field }) => ({ text: `To go ahead, add ${options[field]}.` }),
  'plan-again': () => ({ text: 'Plan again.' }),
  approve: ({ operationId }) => run('An approver can run', `op approve ${operationId}`),
  retry: ({ operationId }) => run('To carry on, run', `op retry ${operationId}`),
  resolve: ({ operationId }) =>
    run('Look on the platform, then run', `op resolve ${operationId} made|not-made`),
  recreate: () => ({ text: 'To make a new one all the same, add --recreate.' }),
  'override-freeze': () => ({ text: 'If it cannot wait, an administrator can add --override REASON.' }),
  'review-rollout': ({ id }) => run('See', `rollout show ${id}`),

  unprotect: ({ deployment }) => run('To turn protection off, run', `unprotect ${deployment}`),
  manage: ({ deployment }) => run('To let Tenure manage it, run', `manage ${deployment}`),
  refresh: ({ deployment }) => run('To see how it ended, run', `refresh ${deployment}`),
  destroy: ({ deployment }) => run('To destroy it now', `destroy ${deployment}`),
  restore: ({ deployment }) => run('To bring it back, run', `restore ${deployment}`),
  'restore-or-destroy': ({ deployment }) => ({
    text: `To bring it back, run: tenure restore ${deployment}. To free its name, run: tenure destroy ${deployment} --now`,
  }),
  release: ({ deployment }) => run('If it is gone for good, run', `release ${deployment}`),
  export: ({ deployment }) => run('See', `export ${deployment}`),
  'list-actions': ({ deployment }) => run('To see which actions are possible, run', `show ${deployment}`),
  'set-team': ({ deployment, team }) => run('Move it with', `set ${deployment} --team ${team}`),
  'set-endpoint': ({ deployment, endpoint }) =>
    run(
      endpoint ? 'If this is the right place, have an administrator run' : 'Or have an administrator run',
      `set ${deployment} --endpoint ${endpoint ?? 'NAME'}`,
    ),
  discover: ({ endpoint }) => run('To look for it later, run', `discover --endpoint ${endpoint}`),

  'extend-lease': ({ deployment, by = '', until }) =>
    run(
      'To keep it, run',
      `lease extend ${deployment} ${until ? `--until ${timeText(until)}` : `--by ${by}`}`,
    ),
  'set-lease': ({ deployment, term }) =>
    run(
      'The lease is at the policy’s limit. To keep the deployment, an administrator has to run',
      `lease set ${deployment} ${term}`,
    ),
  'renew-lease': ({ deployment }) => run('To try again, run', `lease renew ${deployment}`),
  'shorten-lease': ({ longest }) => ({ text: `Ask for at most ${longest}.` }),
  'fit-quota': ({ team }) => run('See', `team ${team}`),

  'review-drift': ({ deployment }) => run('See', `drift ${deployment}`),
  'reread-drift': () => ({ text: 'Read the drift again.' }),
  'accept-drift': ({ deployment }) =>
    run('To record the present state as the desired state, run', `drift accept ${deployment}`),
  'repair-drift': ({ deployment }) => run('To make it again, run', `drift repair ${deployment}`),
  adopt: ({ deployment }) =>
    run(
      `Move that out, adopt it with tenure drift accept ${deployment} --adopt NAME, or run`,
      `destroy ${deployment}`,
    ),

  'run-hooks': ({ deployment }) => run('To try again, run', `hook run ${deployment}`),
  'skip-hook': ({ deployment, hook }) =>
    run('To skip the hook, an administrator can run', `hook skip ${deployment} ${hook} --reason TEXT`),

  'list-kept-disks': () => run('See', 'disk list'),
  'delete-kept-disk': ({ id }) => run('To delete the kept disk, run', `disk delete ${id}`),

  'remove-machine': ({ deployment, machine }) =>
    run('To delete the machine, run', `machine remove ${deployment} ${quoted(machine)}`),
  'delete-snapshot': ({ deployment, machine, name }) =>
    run(
      'To delete the snapshot, run',
      `snapshot delete ${deployment} --machine ${quoted(machine)} --name ${quoted(name)}`,
    ),
  'add-lease-or-schedule': ({ deployment }) =>
    run('Have an administrator give it a lease, or run', `schedule attach ${deployment} SCHEDULE`),
  import: ({ endpoint, platformId }) =>
    run('To manage it, run', `discover --endpoint ${endpoint} --import ${quoted(platformId)}`),
};

export function commandFor(remedy: Remedy): string | undefined {
  return wordsFor(inATerminal, remedy)?.command;
}

/** The sentences, followed by the remedy if there is one. */
export function withCommand(sentences: string, remedy: Remedy | undefined): string {
  const advice = remedy && wordsFor(inATerminal, remedy);
  return advice ? `${sentences} ${advice.text}` : sentences;
}
