import { existsSync, writeFileSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { ApiError } from '../../client/index.ts';
import { manifestOf } from '../../functions/platforms/manifests.ts';
import type { Deployment, EndpointSummary } from '../../model/api.ts';
import { countOf, listOf, suggest } from '../../model/wording.ts';
import { Exit, exitCodes, UsageError } from '../exit.ts';
import { requireEndpoint } from '../import/endpoints.ts';
import { type ImportOptions, runImport, withImportOptions } from '../import/run.ts';
import { type Discovered, sheetOf } from '../import/sheet.ts';
import { patiently } from '../import/throttling.ts';
import { listCommand, presentList } from '../listing.ts';
import { repeated } from '../options.ts';
import { openSession, present, type Session } from '../session.ts';
import { unmanagedList } from '../show/imports.ts';
import { errorText } from '../show/problems.ts';
import { plain, type Terminal } from '../terminal.ts';

interface DiscoverOptions extends ImportOptions {
  placement?: string[];
  out?: string;
  import?: string[];
  importAll?: boolean;
}

export function addDiscover(program: Command, terminal: Terminal): void {
  withImportOptions(
    listCommand(program, 'discover', 'list what the platforms have that Tenure does not manage'),
    'list only what is on this endpoint',
  )
    .option(
      '--placement <name>',
      'only what is in this project, business group, VDC or resource group (repeatable)',
      repeated,
    )
    .addOption(
      new Option('--out <file>', 'write a spreadsheet to fill in, for tenure import').conflicts([
        'import',
        'importAll',
        'format',
      ]),
    )
    .option('--import <names...>', 'import these, by name or platform id')
    .option('--import-all', 'import everything that is listed')
    .action(async (options: DiscoverOptions, command: Command) => {
      const { out, endpoint, placement, importAll } = options;
      if (out && existsSync(out))
        throw new UsageError(
          `${out} exists, and someone may have filled it in. Choose another name, or delete it.`,
        );
      if (endpoint === undefined && (placement ?? importAll))
        throw new UsageError(
          `${placement ? '--placement' : '--import-all'} is for one endpoint, so give --endpoint.`,
        );
      const session = await openSession(terminal, command);
      const { items, isWhole } = await discover(session, options);
      const managed = options.import ? await session.client.deployments({ endpoint }) : [];
      const picked = importAll ? items : options.import?.map((name) => pick(name, items, managed));
      if (picked?.length) {
        const wishes = picked.map((item) => ({ endpoint: item.endpoint, platformId: item.platformId }));
        return runImport(session, { wishes }, options);
      }
      await show(session, items, out);
      if (!isWhole) throw new Exit(exitCodes.failed);
    });
}

/** Of all endpoints, one that cannot be read does not keep the others from being listed. */
async function discover(session: Session, { endpoint: only, placement: placements }: DiscoverOptions) {
  const { client, terminal } = session;
  const endpoints = only === undefined ? await client.endpoints() : [await requireEndpoint(session, only)];
  const found = new Map<string, Discovered>();
  let isWhole = true;
  for (const endpoint of endpoints)
    for (const placement of placements ?? [undefined]) {
      try {
        for (const item of await patiently(session, () => client.unmanaged(endpoint.name, placement)))
          found.set(`${endpoint.name} ${item.platformId}`, { ...item, endpoint: endpoint.name });
        if (!placement) sayIfPartial(terminal, endpoint);
      } catch (error) {
        if (only !== undefined || !(error instanceof ApiError) || [401, 403].includes(error.problem.status))
          throw error;
        terminal.say(
          `${terminal.colors.red('✗')} ${endpoint.name} was passed over: ${plain(errorText(error))}`,
        );
        isWhole = false;
      }
    }
  return { items: [...found.values()], isWhole };
}

function sayIfPartial(terminal: Terminal, { name, platform, placement }: EndpointSummary): void {
  if (manifestOf(platform)?.listsOnePlacement)
    terminal.say(
      `On ${name}, only ${plain(placement ?? '')} is listed. For others, add --endpoint ${name} --placement NAME.`,
    );
}

async function show(session: Session, items: Discovered[], out: string | undefined): Promise<void> {
  const { client, terminal, csv } = session;
  if (!out && !csv) {
    presentList(session, { items }, unmanagedList(items));
    return;
  }
  const sheet = sheetOf(
    items,
    (await client.deployments()).map(({ name }) => name),
  );
  if (!out) {
    terminal.out.write(sheet);
    return;
  }
  writeFileSync(out, sheet, { flag: 'wx' });
  const disks = items.filter(({ kind }) => kind === 'disk').length;
  const machines = items.reduce((sum, item) => sum + (item.machines ?? 0), 0);
  present(session, { items }, () =>
    [
      `${out} has ${countOf(items.length - disks, 'deployment')} with ${countOf(machines, 'machine')}, and ${countOf(disks, 'loose disk')}.`,
      `Fill in team, owner, tags, lease, schedule and management, and then run: tenure import ${out} --dry-run`,
    ].join('\n'),
  );
}

function pick(wanted: string, items: Discovered[], managed: Deployment[]): Discovered {
  const isWanted = ({ name, platformId }: Discovered | Deployment) =>
    [name, platformId].some((text) => text?.toLowerCase() === wanted.toLowerCase());
  const matches = items.filter(isWanted);
  const [match, another] = matches;
  if (match && !another) return match;
  const known = match ? undefined : managed.find(isWanted);
  if (known)
    throw new UsageError(
      `Tenure already manages "${wanted}" on ${known.endpoint}, so leave it out. Nothing was imported.`,
    );
  throw new UsageError(
    match
      ? `More than one is called "${wanted}". Use one of the ids ${listOf(matches.map(({ platformId }) => platformId))}.`
      : `No unmanaged deployment or disk is called "${wanted}". ${suggest(
          wanted,
          items.map(({ name }) => name),
        )}`,
  );
}
