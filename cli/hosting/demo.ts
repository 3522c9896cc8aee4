import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { bearer, TenureClient } from '../../client/index.ts';
import { readConfig } from '../../files/config.ts';
import { JumpingClock, type MovableClock } from '../../local/clock.ts';
import { type LocalService, startLocal } from '../../local/index.ts';
import { signInLink } from '../../model/web-console.ts';
import { startSimulator } from '../../simulator/index.ts';
import { Exit } from '../exit.ts';
import { announce } from '../running-services.ts';
import { facts } from '../show/format.ts';
import type { Terminal } from '../terminal.ts';
import type { RunCommand } from './commands.ts';
import { addSampleFleet } from './sample-fleet.ts';
import { inTemporaryFolder, logTo, whenStopped } from './serving.ts';
import { serveIpam } from './tour-hook.ts';
import { tour } from './tour.ts';

const TASK_MS = 250;
const HOUR_MS = 3_600_000;

/** The tour skips days. It starts in the past, so that the service is left on the real time. */
function aRecentMonday(): number {
  const fourDaysAgo = new Date(Date.now() - 4 * 24 * HOUR_MS);
  return fourDaysAgo.setUTCHours(9, 0, 0, 0) - ((fourDaysAgo.getUTCDay() + 6) % 7) * 24 * HOUR_MS;
}

/** Lets the tick act on the new time, and waits for what it starts. */
async function skipTo(time: number, clock: MovableClock, { url, token, tick }: LocalService): Promise<void> {
  clock.jumpTo(time);
  // Otherwise the tick takes the gap for an outage, and puts off the lease's destroy.
  clock.skippedUntil = clock.now();
  await tick();
  const client = new TenureClient(url, bearer(token));
  while ((await client.deployments()).some(({ queue }) => queue.length > 0)) await setTimeout(100);
}

export function runDemo(terminal: Terminal, { once }: { once?: boolean }, run: RunCommand): Promise<void> {
  const { colors } = terminal;
  return inTemporaryFolder(async (folder) => {
    const monday = aRecentMonday();
    const clock = new JumpingClock(monday);
    const simulator = await startSimulator({
      folder,
      clock: () => clock.milliseconds(),
      settings: { taskMs: TASK_MS },
    });
    const configFile = path.join(folder, 'tenure.json');
    const ipam = await serveIpam(locateExample('examples/hooks/ipam.js'));
    const on = ['before-provision', 'before-add-machines', 'after-destroy'];
    const hooks = [{ name: 'ipam', on, webhook: ipam.url, select: { names: ['store'] } }];
    writeFileSync(configFile, JSON.stringify({ ...simulator.config, operators: ['developers'], hooks }));
    const service = await startLocal({ config: readConfig(configFile).value, clock, log: logTo(terminal) });
    const { url, token } = service;

    try {
      terminal.print(
        `${colors.bold('Tenure')}: its real state machines and handlers, driving simulated platforms on this machine.`,
      );
      for (const { says, skipsTo = [], runs } of tour) {
        terminal.print(`\n${colors.cyan(`# ${says}`)}`);
        for (const hours of skipsTo)
          await skipTo(Math.min(monday + hours * HOUR_MS, Date.now()), clock, service);
        for (const line of runs) {
          terminal.print(colors.bold(`$ tenure ${line}`));
          const code = await run([...line.split(' ').map(locateExample), '--url', url, '--token', token]);
          if (code !== 0) throw new Exit(code);
        }
      }
      if (once) return;

      terminal.print(`\n${colors.cyan('# Making a few more deployments, to look at in the web console.')}`);
      await addSampleFleet(new TenureClient(url, bearer(token)), simulator.control);

      const stopped = whenStopped();
      const withdraw = announce(service, terminal.env);
      terminal.print(
        `\n${facts(colors, { Console: signInLink(url, token), Tenure: url, Token: token, Simulator: simulator.control })}`,
      );
      terminal.print(
        '\nStill serving. Open the Console link, which signs you in.\nIn another terminal, try: npx tenure apply examples/vra8.yaml\nCtrl-C stops it, and nothing is kept.',
      );
      await stopped.finally(withdraw);
    } finally {
      await service.close();
      await ipam.close();
      await simulator.close();
    }
  });
}

/** The examples are in the package, wherever the demo is run from. */
function locateExample(word: string): string {
  if (!word.startsWith('examples/')) return word;
  let folder = path.dirname(fileURLToPath(import.meta.url));
  while (!existsSync(path.join(folder, 'package.json'))) folder = path.dirname(folder);
  return path.join(folder, word);
}
