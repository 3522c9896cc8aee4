// The platforms as they stood when a table was stored: the simulator is sent again what that release had sent it.
import { randomUUID } from 'node:crypto';
import { deliver } from '../../simulator/faults.ts';
import { simulatedPlatforms } from '../../simulator/index.ts';
import { serve } from '../../simulator/serve.ts';
import { withChanges } from '../../simulator/settings.ts';
import { World } from '../../simulator/world.ts';
import { afterTest } from '../support/cleanup.ts';

/** Gives out the ids that it gave at the time, since the table names things by them. */
class RecordedWorld extends World {
  ids = [];

  uuid() {
    return this.ids.shift() ?? super.uuid();
  }
}

/** Each entry has its time, the ids that were drawn, and a request, new settings or neither. */
export async function replayed([start, ...recording]) {
  let time = Date.parse(start.at);
  let clock = () => time;
  const world = new RecordedWorld(() => clock(), randomUUID());
  world.ids = [...start.ids];
  const platforms = simulatedPlatforms(world);

  for (const { at, ids = [], settings = {}, platform, url, status, ...request } of recording) {
    time = Date.parse(at);
    world.ids = [...ids];
    world.catchUp();
    world.settings = withChanges(world.settings, settings);
    if (!platform) continue;
    const target = platforms.find(({ name }) => name === platform);
    const answer = await deliver(world, target, new Request(url, request));
    expect({ url, status: answer.status }).toEqual({ url, status });
  }

  const endpoints = {};
  for (const platform of platforms) {
    const { url, close } = await serve((request) => deliver(world, platform, request), 0);
    afterTest(close);
    const addresses = ['url', ...(platform.moreAddresses ?? [])];
    endpoints[platform.name] = Object.fromEntries(addresses.map((setting) => [setting, url]));
  }
  return {
    endpoints,
    time,
    follow: ({ milliseconds }) => (clock = milliseconds),
    machine: (id) => platforms.flatMap((platform) => platform.inventory()).find((item) => item.id === id),
    tasks: () => world.journal.tasks.map(({ platform, kind }) => `${platform} ${kind}`),
  };
}
