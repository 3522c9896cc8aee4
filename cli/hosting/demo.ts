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
import { type Stage, WEEKS_OF_HISTORY } from './sample-history.ts';
import { inTemporaryFolder, logTo, whenStopped } from './serving.ts';
import { serveIpam } from './tour-hook.ts';
import { tour } from './tour.ts';

const TASK_MS = 250;
const HOUR_MS = 3_600_000;

const rates = { currency: 'EUR', cpuHour: 0.02, memoryGbHour: 0.005, diskGbMonth: 0.08 };
const team = { operators: ['developers'] };

/** The tour skips months. It starts in the past, so that the service is left on the real time. */
function firstMonday(): number {
  const today = new Date();
  const daysAgo = ((today.getUTCDay() + 6) % 7) + 7 * WEEKS_OF_HISTORY;
  return today.setUTCHours(9, 0, 0, 0) - daysAgo * 24 * HOUR_MS;
}

function stageOf(monday: number, clock: MovableClock, { url, token, tick, engine }: LocalService): Stage {
  const client = new TenureClient(url, bearer(token));
  async function letWorkEnd(): Promise<void> {
    while (!engine.isIdle || (await client.deployments()).some(({ queue }) => queue.length > 0)) {
      // Every execution is in a wait, which need not be sat through.
      if (engine.isIdle) clock.jumpTo(Math.min(clock.milliseconds() + 1000, Date.now()));
      await setTimeout(10);
    }
  }
  async function skipTo(time: number): Promise<void> {
    clock.jumpTo(Math.min(time, Date.now()));
    // Otherwise the tick takes the gap for an outage, and puts off the lease's destroy.
    clock.skippedUntil = clock.now();
    await tick();
    await letWorkEnd();
  }
  return { client, monday, skipTo, letWorkEnd };
}

export function runDemo(terminal: Terminal, { once }: { once?: boolean }, run: RunCommand): Promise<void> {
  const { colors } = terminal;
  return inTemporaryFolder(async (folder) => {
    const monday = firstMonday();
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
    const priced = Object.entries(simulator.config.endpoints).map(
      ([name, given]) => [name, { ...given, rates }] as const,
    );
    const teams = { default: team, web: team, data: team };
    writeFileSync(
      configFile,
      JSON.stringify({ ...simulator.config, endpoints: Object.fromEntries(priced), teams, hooks }),
    );
    const service = await startLocal({ config: readConfig(configFile).value, clock, log: logTo(terminal) });
    const { url, token } = service;
    const stage = stageOf(monday, clock, service);

    try {
      terminal.print(
        `${colors.bold('Tenure')}: its real state machines and handlers, driving simulated platforms on this machine.`,
      );
      for (const { says, plays, skipsTo = [], runs } of tour) {
        terminal.print(`\n${colors.cyan(`# ${says}`)}`);
        await plays?.(stage);
        for (const hours of skipsTo) await stage.skipTo(monday + hours * HOUR_MS);
        for (const line of runs) {
          terminal.print(colors.bold(`$ tenure ${line}`));
          const code = await run([...line.split(' ').map(locateExample), '--url', url, '--token', token]);
          if (code !== 0) throw new Exit(code);
        }
      }
      if (once) return;

      terminal.print(`\n${colors.cyan('# Making a few more deployments, to look at in the web console.')}`);
      await addSampleFleet(stage.client, simulator.control);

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
