import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import { startSimulator } from '../../simulator/index.ts';
import { facts } from '../show/format.ts';
import type { Terminal } from '../terminal.ts';
import { explainStartFailure, inTemporaryFolder, whenStopped } from './serving.ts';

interface Options {
  port: number;
  taskMs: number;
  clock?: number;
  tls?: boolean;
  configOut?: string;
  json?: boolean;
}

export function runSim(
  terminal: Terminal,
  { port, taskMs, tls, configOut, json, ...options }: Options,
): Promise<void> {
  const offset = options.clock === undefined ? 0 : options.clock - Date.now();
  const clock = () => Date.now() + offset;

  return inTemporaryFolder(async (folder) => {
    const simulator = await startSimulator({ folder, port, tls, clock, settings: { taskMs } }).catch(
      explainStartFailure,
    );
    const stopped = whenStopped();
    const { control, config } = simulator;
    try {
      if (configOut) {
        mkdirSync(path.dirname(configOut), { recursive: true });
        writeFileSync(
          configOut,
          configOut.endsWith('.json') ? JSON.stringify(config, null, 2) : stringify(config),
        );
      }
      if (json) {
        terminal.print(JSON.stringify({ control, config }));
      } else {
        const platforms = Object.fromEntries(
          Object.entries(config.endpoints).map(([name, { url }]) => [name, url]),
        );
        terminal.print(facts(terminal.colors, { control, ...platforms }));
        terminal.print(configOut ? `\nNext: tenure local --config ${configOut}` : `\n${stringify(config)}`);
      }
      await stopped;
    } finally {
      await simulator.close();
    }
  });
}
