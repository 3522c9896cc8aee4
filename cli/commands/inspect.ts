import type { Command } from 'commander';
import type { DeploymentFilter } from '../../client/index.ts';
import type { Offer } from '../../model/api.ts';
import { suggest } from '../../model/wording.ts';
import { listCommand, presentList } from '../listing.ts';
import { explainNone, withSelectors } from '../selecting.ts';
import { openSession, present, type Session } from '../session.ts';
import { deploymentDetails, deploymentList, eventList, possibleActions } from '../show/deployments.ts';
import { catalogInputs, catalogList } from '../show/catalog.ts';
import { paragraphs } from '../show/format.ts';
import { errorText } from '../show/problems.ts';
import { plain, type Terminal } from '../terminal.ts';

/** Only these are read from the platform, and the record is worth showing without them. */
async function offersOf({ client, terminal }: Session, name: string): Promise<Offer[]> {
  try {
    return await client.offers(name);
  } catch (error) {
    terminal.say(`The platform’s own actions could not be read. ${plain(errorText(error))}`);
    return [];
  }
}

export function addInspection(program: Command, terminal: Terminal): void {
  const { colors } = terminal;

  withSelectors(listCommand(program, 'list', 'list deployments'))
    .option('--schedule <name>', 'only the deployments that follow this schedule')
    .option(
      '--status <status>',
      'only the deployments with this status; destroyed and released ones are otherwise left out',
    )
    .action(async ({ tag, owner, team, endpoint, schedule, status }: DeploymentFilter, command: Command) => {
      const session = await openSession(terminal, command);
      const items = await session.client.deployments({ tag, owner, team, endpoint, schedule, status });
      presentList(session, { items }, deploymentList(items));
      if (items.length === 0) await explainNone(session, { team, endpoint });
    });

  program
    .command('show')
    .description('show a deployment, its machines and disks, and the actions that are possible now')
    .argument('<name>', 'the deployment')
    .action(async (name: string, _, command: Command) => {
      const session = await openSession(terminal, command);
      const deployment = await session.client.deployment(name);
      const offers = session.json || !deployment.actions.includes('run') ? [] : await offersOf(session, name);
      present(session, deployment, () =>
        paragraphs(deploymentDetails(colors, deployment), possibleActions(colors, deployment, offers)),
      );
    });

  listCommand(
    program,
    'catalog',
    'list the catalog items, images, sizes and networks that a deployment file can name on an endpoint',
  )
    .argument('<endpoint>', 'the endpoint')
    .argument('[item]', 'show this item’s inputs in full')
    .option(
      '--placement <name>',
      'the project, business group, VDC or resource group (default: the endpoint’s)',
    )
    .action(
      async (
        endpoint: string,
        item: string | undefined,
        { placement }: { placement?: string },
        command: Command,
      ) => {
        const session = await openSession(terminal, command);
        const all = await session.client.catalog(endpoint, placement);
        const items = all.filter(({ name }) => name === (item ?? name));
        if (item && items.length === 0)
          throw new Error(
            `There is no "${item}". ${suggest(
              item,
              all.map(({ name }) => name),
            )}`,
          );
        if (item && !session.csv) present(session, { items }, () => catalogInputs(colors, items));
        else presentList(session, { items }, catalogList(items));
      },
    );

  listCommand(program, 'history', 'show a deployment’s audit trail')
    .argument('<name>', 'the deployment')
    .option('--id <id>', 'the id of an earlier deployment that had this name')
    .action(async (name: string, { id }: { id?: string }, command: Command) => {
      const session = await openSession(terminal, command);
      const items = await session.client.events(name, id);
      presentList(session, { items }, eventList(items));
    });
}
