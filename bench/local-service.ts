// `tenure local` in this process, on a data folder. The simulator has a process of its own, so the heap is Tenure's.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { readConfig } from '../files/config.ts';
import { type LocalService, startLocal } from '../local/index.ts';
import { temporaryFolder } from './folder.ts';

/** `work` gets a configuration that has the simulator's endpoints. */
export async function withSimulator<Result>(work: (configFile: string) => Promise<Result>): Promise<Result> {
  const configFile = path.join(temporaryFolder(), 'tenure.yaml');
  const command = ['dist/tenure.js', 'sim', '--json', '--task-ms', '50', '--config-out', configFile];
  const simulator = spawn(process.execPath, command, { stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    await once(simulator.stdout, 'readable');
    return await work(configFile);
  } finally {
    simulator.kill();
  }
}

export async function withLocal<Result>(
  configFile: string,
  work: (service: LocalService, data: string) => Promise<Result>,
): Promise<Result> {
  const data = path.join(temporaryFolder(), 'data');
  const log = { info: () => undefined, error: console.error };
  const service = await startLocal({ config: readConfig(configFile).value, data, log });
  try {
    return await work(service, data);
  } finally {
    await service.close();
  }
}
