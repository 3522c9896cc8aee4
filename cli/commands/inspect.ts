import type { Command } from 'commander';
import type { DeploymentFilter } from '../../client/index.ts';
import { tagPairs } from '../options.ts';
import { openSession, present } from '../session.ts';
import { deploymentDetails, deploymentList, eventList } from '../show/deployments.ts';
import type { Terminal } from '../terminal.ts';

export function addInspection(program: Command, terminal: Terminal): void {
  const { colors } = terminal;

  program
    .command('list')
    .description('list deployments')
    .option('--tag <key=value>', 'only those with this tag (repeatable)', tagPairs)
    .option('--endpoint <name>', 'only those on this endpoint')
    .option('--team <name>', 'only this team’s')
    .option('--status <status>', 'only those in this status; destroyed and released ones show only this way')
    .action(async (filter: DeploymentFilter, command: Command) => {
      const session = await openSession(terminal, command);
      present(session, { items: await session.client.deployments(filter) }, ({ items }) =>
        deploymentList(colors, items),
      );
    });

  program
    .command('show')
    .description('show a deployment, its machines and its disks')
    .argument('<name>', 'the deployment')
    .action(async (name: string, _, command: Command) => {
      const session = await openSession(terminal, command);
      present(session, await session.client.deployment(name), (deployment) =>
        deploymentDetails(colors, deployment),
      );
    });

  program
    .command('history')
    .description('show a deployment’s audit trail')
    .argument('<name>', 'the deployment')
    .action(async (name: string, _, command: Command) => {
      const session = await openSession(terminal, command);
      present(session, { items: await session.client.events(name) }, ({ items }) => eventList(colors, items));
    });
}
