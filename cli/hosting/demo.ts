import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { readConfig } from '../../files/config.ts';
import { startLocal } from '../../local/index.ts';
import { startSimulator } from '../../simulator/index.ts';
import { Exit } from '../exit.ts';
import { announce } from '../running-services.ts';
import { facts } from '../show/format.ts';
import type { Terminal } from '../terminal.ts';
import type { RunCommand } from './commands.ts';
import { inTemporaryFolder, logTo, whenStopped } from './serving.ts';
import { tour } from './tour.ts';

const TASK_MS = 250;

export function runDemo(terminal: Terminal, { once }: { once?: boolean }, run: RunCommand): Promise<void> {
  const { colors } = terminal;
  return inTemporaryFolder(async (folder) => {
    const simulator = await startSimulator({ folder, settings: { taskMs: TASK_MS } });
    const configFile = path.join(folder, 'tenure.json');
    writeFileSync(configFile, JSON.stringify(simulator.config));
    const service = await startLocal({ config: readConfig(configFile).value, log: logTo(terminal) });
    const { url, token } = service;

    try {
      terminal.print(
        `${colors.bold('Tenure')}: its real state machines and handlers, driving simulated platforms on this machine.`,
      );
      for (const { says, runs } of tour) {
        terminal.print(`\n${colors.cyan(`# ${says}`)}\n${colors.bold(`$ tenure ${runs}`)}`);
        const code = await run([...runs.split(' ').map(locateExample), '--url', url, '--token', token]);
        if (code !== 0) throw new Exit(code);
      }
      if (once) return;

      const stopped = whenStopped();
      const withdraw = announce(service, terminal.env);
      terminal.print(`\n${facts(colors, { Tenure: url, Token: token, Simulator: simulator.control })}`);
      terminal.print(
        '\nStill serving. In another terminal, try: npx tenure apply examples/vra8.yaml\nCtrl-C stops it, and nothing is kept.',
      );
      await stopped.finally(withdraw);
    } finally {
      await service.close();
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
