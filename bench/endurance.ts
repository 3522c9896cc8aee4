// `tenure local` in this process, on a data folder. The simulator has a process of its own, so the heap is Tenure's.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import pLimit from 'p-limit';
import { bearer, TenureClient } from '../client/index.ts';
import { readConfig } from '../files/config.ts';
import { type LocalService, startLocal } from '../local/index.ts';
import { temporaryFolder } from './folder.ts';
import { atMost, type Format, type Measurement, times } from './measurement.ts';
import { sum } from './statistics.ts';

const AT_A_TIME = 20;
const ASK_EVERY_MS = 500;
const WARM_UP_TICKS = 1000;
const IDLE_TICKS = 10_000;
const MB = 1_000_000;

const megabytes: Format = (bytes) => `${Number((bytes / MB).toFixed(2))} MB`;

async function withService<Result>(work: (service: LocalService, data: string) => Promise<Result>) {
  const folder = temporaryFolder();
  const [configFile, data] = [path.join(folder, 'tenure.yaml'), path.join(folder, 'data')];
  const command = ['dist/tenure.js', 'sim', '--json', '--task-ms', '50', '--config-out', configFile];
  const simulator = spawn(process.execPath, command, { stdio: ['ignore', 'pipe', 'inherit'] });
  let service: LocalService | undefined;
  try {
    await once(simulator.stdout, 'readable');
    const log = { info: () => undefined, error: console.error };
    service = await startLocal({ config: readConfig(configFile).value, data, log });
    return await work(service, data);
  } finally {
    await service?.close();
    simulator.kill();
  }
}

async function provision({ url, token }: LocalService, from: number, to: number): Promise<void> {
  const client = new TenureClient(url, bearer(token));
  const names = Array.from({ length: to - from }, (_, index) => `shop-${from + index}`);
  await pLimit(AT_A_TIME).map(names, async (name) => {
    let operation = await client.provision({ name, endpoint: 'vra8', catalog: { item: 'Linux Server' } });
    while (!operation.done) {
      await setTimeout(ASK_EVERY_MS);
      operation = await client.operation(operation.id);
    }
    if (operation.error) throw new Error(`${name} failed: ${operation.error.detail}`);
  });
}

function bytesIn(folder: string): number {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return sum(files.map((file) => statSync(path.join(folder, file), { throwIfNoEntry: false })?.size ?? 0));
}

function liveHeapBytes(): number {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as () => void;
  // The second collection takes what the first one's finalizers let go.
  collect();
  collect();
  return process.memoryUsage().heapUsed;
}

export const localDisk: Measurement = {
  name: 'local-disk',
  title: 'the data folder of a running tenure local, as its fleet grows',
  measure: () =>
    withService(async (service, data) => {
      await provision(service, 0, 100);
      const small = { disk: bytesIn(data), heap: liveHeapBytes() };
      await provision(service, 100, 1000);
      const large = { disk: bytesIn(data), heap: liveHeapBytes() };
      return [
        { what: 'After 100 deployments', measured: megabytes(small.disk) },
        { what: 'After 1,000', measured: megabytes(large.disk) },
        atMost('The one over the other', large.disk / small.disk, 12, times),
        { what: 'Heap added by the last 900', measured: megabytes(large.heap - small.heap) },
      ];
    }),
};

export const localIdle: Measurement = {
  name: 'local-idle',
  title: 'the heap of tenure local, with 20 deployments and nothing due',
  measure: () =>
    withService(async (service) => {
      async function heapAfter(ticks: number): Promise<number> {
        for (let tick = 0; tick < ticks; tick++) await service.tick();
        return liveHeapBytes();
      }
      await provision(service, 0, 20);
      const before = await heapAfter(WARM_UP_TICKS);
      const after = await heapAfter(IDLE_TICKS);
      return [
        { what: 'After 1,000 ticks to warm up', measured: megabytes(before) },
        atMost('Added by 10,000 more', after - before, 1 * MB, megabytes),
      ];
    }),
};
