import type { Command } from 'commander';
import type { Deployment } from '../../model/api.ts';
import { UsageError } from '../exit.ts';
import { repeated, tagPairs, tagsIn } from '../options.ts';
import { patchCommand, runPatch } from '../patching.ts';
import { type Selection, wherePairs, withExpect } from '../selecting.ts';
import { tagsOf } from '../show/deployments.ts';
import { plain, type Terminal } from '../terminal.ts';

interface SetOptions {
  team?: string;
  owner?: string;
  endpoint?: string;
  tag?: string[];
  untag?: string[];
  where?: Selection;
}

export function addSet(program: Command, terminal: Terminal): void {
  withExpect(patchCommand(program, 'set', 'change a deployment’s team, owner, tags or endpoint', '[name]'))
    .option('--team <name>', 'the new team, in which you must also be an operator')
    .option('--owner <who>', 'the new owner; an email address gets the lease’s warnings')
    .option('--tag <key=value>', 'add or change this tag, and keep the others (repeatable)', tagPairs)
    .option('--untag <key>', 'remove this tag (repeatable)', repeated)
    .option(
      '--endpoint <name>',
      'the endpoint that has the deployment; whatever is absent there counts as deleted (administrators)',
    )
    .option(
      '--where <field=value>',
      'in place of a name: all deployments with this owner, team, endpoint or tag:KEY (repeatable)',
      wherePairs,
    )
    .option('-y, --yes', 'do not ask before changing the endpoint of the deployments that --where selects')
    .action((_, { team, owner, endpoint, tag, untag, where = {} }: SetOptions, command: Command) => {
      const changesTags = tag ?? untag;
      if (!team && !owner && !endpoint && !changesTags)
        throw new UsageError('Give --team, --owner, --tag, --untag or --endpoint.');
      const fields = { team, owner, endpoint };
      const withTags = ({ tags }: Deployment) => ({
        ...fields,
        tags: {
          ...Object.fromEntries(Object.entries(tags).filter(([key]) => !untag?.includes(key))),
          ...tagsIn(tag ?? []),
        },
      });
      function describe(deployment: Deployment): string {
        const { name } = deployment;
        const sentences = [
          (team ?? owner) &&
            `${name} belongs to the team ${deployment.team}, and its owner is ${deployment.owner}.`,
          endpoint && `${name} is on ${deployment.endpoint}.`,
          changesTags && `${name} has ${tagsOf(deployment) ? `the tags ${tagsOf(deployment)}` : 'no tags'}.`,
        ];
        return plain(sentences.filter(Boolean).join(' '));
      }
      return runPatch(terminal, command, changesTags ? withTags : fields, describe, where);
    });
}
