import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { azure } from './azure/index.ts';
import { controlRoutes } from './control.ts';
import { deliver } from './faults.ts';
import type { Platform } from './platform.ts';
import { selfSignedCertificate, serve } from './serve.ts';
import { withChanges } from './settings.ts';
import { vcd } from './vcd/index.ts';
import { vra7 } from './vra7/index.ts';
import { vra8 } from './vra8/index.ts';
import { orgId } from './vra8/seed.ts';
import { World } from './world.ts';

export interface SimulatorOptions {
  /** Where the credential files, and with `tls` the certificate, are written. */
  folder: string;
  /** For the control routes. Each platform gets a free port. */
  port?: number;
  tls?: boolean;
  clock?: () => number;
  seed?: string;
  settings?: Record<string, unknown>;
  /** Lets a test reach what is served without going through a socket. */
  listen?: typeof serve;
}

export interface Simulator {
  control: string;
  /** A complete Tenure configuration. */
  config: { endpoints: Record<string, { url: string; [setting: string]: unknown }> };
  close(): Promise<void>;
}

/** `installation` is the UUID by which they tell a client that they are not another simulator's. */
export function simulatedPlatforms(world: World, installation = orgId): Platform[] {
  return [vra8, vra7, vcd, azure].map((platform) => platform(world, installation));
}

export async function startSimulator(options: SimulatorOptions): Promise<Simulator> {
  const {
    folder,
    port = 0,
    tls,
    clock = Date.now,
    seed = randomUUID(),
    settings = {},
    listen = serve,
  } = options;
  const world = new World(clock, seed);
  world.settings = withChanges(world.settings, settings);
  const platforms = simulatedPlatforms(world, randomUUID());

  function write(name: string, text: string): string {
    mkdirSync(folder, { recursive: true });
    writeFileSync(path.join(folder, name), text, { mode: 0o600 });
    return path.resolve(folder, name);
  }

  const control = await listen(controlRoutes(world, platforms).fetch, port);
  const servers = [control];
  const certificate = tls ? await selfSignedCertificate() : undefined;
  const endpoints: Simulator['config']['endpoints'] = {};
  for (const platform of platforms) {
    const server = await listen((request) => deliver(world, platform, request), 0, certificate);
    servers.push(server);
    endpoints[platform.name] = {
      ...platform.endpoint,
      url: server.url,
      ...Object.fromEntries(platform.moreAddresses?.map((setting) => [setting, server.url]) ?? []),
      credentials: { file: write(`${platform.name}-credentials.json`, JSON.stringify(platform.credentials)) },
      ...(certificate && { caFile: write('ca.pem', certificate.cert) }),
      // Short, since the simulator is near and lags by less than a second.
      timeoutSeconds: 5,
      settleSeconds: 2,
    };
  }

  return {
    control: control.url,
    config: { endpoints },
    async close() {
      await Promise.all(servers.map((server) => server.close()));
    },
  };
}
