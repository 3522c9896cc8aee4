import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import pLimit from 'p-limit';
import { stringify } from 'yaml';
import { ApiError, type DeploymentFilter, type TenureClient } from '../../client/index.ts';
import { Exit, exitCodes } from '../exit.ts';
import { AT_A_TIME } from '../planning.ts';
import { withSelectors } from '../selecting.ts';
import { openSession, type Session } from '../session.ts';
import { errorText } from '../show/problems.ts';
import { plain, type Terminal } from '../terminal.ts';

export function addExport(program: Command, terminal: Terminal): void {
  withSelectors(program.command('export'))
    .description('write deployment files that match what exists or, with --json, all of Tenure’s records')
    .argument('[names...]', 'the deployments; all if left out')
    .option(
      '--out <folder>',
      'write one file for each deployment in this folder, instead of to standard output',
    )
    .action(
      async (names: string[], { out, ...filter }: DeploymentFilter & { out?: string }, command: Command) => {
        const session = await openSession(terminal, command);
        if (session.json) terminal.printJson(await everyRecord(session.client, names, filter));
        else
          await writeSpecs(
            session,
            names.length > 0 ? names : (await session.client.deployments(filter)).map(({ name }) => name),
            out,
          );
      },
    );
}

async function everyRecord(client: TenureClient, names: string[], filter: DeploymentFilter) {
  const limit = pLimit(AT_A_TIME);
  const found = await (names.length > 0
    ? limit.map(names, (name) => client.deployment(name))
    : limit.map([undefined, 'destroyed', 'released'], (status) => client.deployments({ ...filter, status })));
  const items = await limit.map(found.flat(), async (deployment) => ({
    ...deployment,
    operations: await client.operations({ deployment: deployment.name }),
    events: await client.events(deployment.name),
  }));
  const { endpoint, team } = filter;
  return {
    items,
    keptDisks: await client.keptDisks({ endpoint, team }),
    schedules: await client.schedules(),
  };
}

/** One that has no file to give, such as one that failed, does not stop the others. */
async function writeSpecs({ client, terminal }: Session, names: string[], folder?: string): Promise<void> {
  const texts = await pLimit(AT_A_TIME).map(names, async (name) => {
    try {
      // Version 1.1 quotes what other readers would take for a date or a switch.
      return {
        name,
        text: stringify(await client.spec(name), {
          version: '1.1',
          aliasDuplicateObjects: false,
          lineWidth: 0,
        }),
      };
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      terminal.say(`${terminal.colors.red('✗')} ${plain(errorText(error))}`);
      return undefined;
    }
  });
  const files = texts.filter((file) => file !== undefined);
  if (folder) {
    mkdirSync(folder, { recursive: true });
    for (const { name, text } of files) {
      const file = path.join(folder, `${name}.yaml`);
      try {
        writeFileSync(file, text, { flag: 'wx' });
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
        throw new Error(`${file} exists, and is not overwritten. Choose another folder.`, { cause: error });
      }
      terminal.print(file);
    }
  } else {
    terminal.out.write(files.map(({ text }) => text).join('---\n'));
  }
  if (files.length < names.length) throw new Exit(exitCodes.failed);
}
