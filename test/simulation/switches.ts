import { withChanges } from '../../simulator/settings.ts';
import { settingsFrom } from './platforms.ts';

/** Just inside the endpoints' `settleSeconds`. */
const LONGEST_LAG = 2500;

export function drawSettings(world, chance) {
  const lag = () => chance.pick([0, 200, LONGEST_LAG]);
  const switches = settingsFrom((platform) => ({ ...platform.switches(lag), ...platform.leasing }));
  return withChanges(world.settings, { taskMs: 1500, spread: 0.5, ...switches });
}

/** Turns on for a while the switches that each platform lists under `key`. */
export async function switchFor(milliseconds, key, { clock, world, usualSettings }) {
  const asUsual = (platform, name) =>
    Object.fromEntries(Object.keys(platform[key] ?? {}).map((each) => [each, usualSettings[name][each]]));
  world.settings = withChanges(
    world.settings,
    settingsFrom((platform) => platform[key]),
  );
  await clock.sleep(milliseconds);
  world.settings = withChanges(world.settings, settingsFrom(asUsual));
}
