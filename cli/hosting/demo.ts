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
import { demoSettings, rates } from './demo-config.ts';
import { addSampleFleet } from './sample-fleet.ts';
import { type Stage, WEEKS_OF_HISTORY } from './sample-history.ts';
import { inTemporaryFolder, logTo, whenStopped } from './serving.ts';
import { serveIpam } from './tour-hook.ts';
import { tour, whatToTryNext } from './tour.ts';

const TASK_MS = 250;
const HOUR_MS = 3_600_000;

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
    const priced = Object.entries(simulator.config.endpoints).map(
      ([name, given]) => [name, { ...given, rates }] as const,
    );
    writeFileSync(
      configFile,
      JSON.stringify({
        ...simulator.config,
        endpoints: Object.fromEntries(priced),
        ...demoSettings(ipam.url),
      }),
    );
    const service = await startLocal({ config: readConfig(configFile).value, clock, log: logTo(terminal) });
    const { url, token } = service;
    const stage = stageOf(monday, clock, service);

    try {
      terminal.print(
        `${colors.bold('Tenure')}: this tour follows one server through its life. The service is real, and the platforms are simulated.`,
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

      terminal.print(
        `\n${colors.cyan('# That is the end of the tour. The demo now makes a few more deployments for you to explore.')}`,
      );
      await addSampleFleet(stage.client, simulator.control);

      const stopped = whenStopped();
      const withdraw = announce(service, terminal.env);
      terminal.print(
        `\n${facts(colors, { Console: signInLink(url, token), Tenure: url, Token: token, Simulator: simulator.control })}`,
      );
      terminal.print(`\n${whatToTryNext}`);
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
