import { simulatedPlatforms } from '../../simulator/index.ts';
import { World } from '../../simulator/world.ts';
import { aftermath } from './aftermath.ts';
import { Chance } from './chance.ts';
import { Checks } from './checks/index.ts';
import { Cloud } from './cloud.ts';
import { Faults } from './faults.ts';
import { OPERATIONS } from './history.ts';
import { HookServers } from './hooks.ts';
import { Ledger } from './ledger.ts';
import { platforms } from './platforms.ts';
import { stepKinds } from './steps/index.ts';
import { drawSettings } from './switches.ts';
import { MINUTE, VirtualClock } from './virtual-clock.ts';

/** All that steps and checks are given. */
function setStage(history) {
  const clock = new VirtualClock();
  const startedAt = clock.time;
  const [story, violations] = [[], []];
  const note = (text) => story.push(`${((clock.time - startedAt) / 1000).toFixed(1).padStart(8)}s  ${text}`);
  function broken(promise, detail) {
    violations.push({ promise, detail });
    note(`BROKEN: ${promise}: ${detail}`);
  }
  const chance = new Chance(`play ${history.seed}`);
  const world = new World(clock.milliseconds, String(history.seed));
  world.settings = drawSettings(world, chance);

  const stage = { history, clock, chance, world, story, note, violations, broken, playedSteps: [] };
  stage.usualSettings = world.settings;
  stage.platforms = simulatedPlatforms(world).filter(({ name }) => name in platforms);
  stage.faults = new Faults(chance, history.faults, note);
  stage.ledger = new Ledger(stage);
  stage.hookServers = new HookServers(stage);
  stage.checks = new Checks(stage);
  stage.cloud = new Cloud(stage);
  return stage;
}

/** Plays a history, and answers with all that happened and the promises that were broken. */
export async function play(history) {
  const stage = setStage(history);
  const { clock, cloud, story, playedSteps, violations } = stage;

  (function tickEveryMinute() {
    cloud.invoke('tick', {}).catch(() => {});
    clock.after(MINUTE, tickEveryMinute);
  })();

  let isOver = false;
  const script = live(stage).finally(() => (isOver = true));
  await clock.runUntil(() => isOver || violations.length > 0);
  if (isOver) await script;
  // Not awaited: with the clock stopped, what is under way never ends.
  void cloud.executions.engine.close();
  return { story, playedSteps, violations, operations: cloud.table.count('operation') };
}

async function live(stage) {
  const { history, clock, cloud, playedSteps } = stage;
  const underWay = [];
  for (const step of history.steps) {
    if (!step.isEnding && cloud.table.count('operation') >= OPERATIONS) continue;
    playedSteps.push(step);
    await clock.sleep(step.pause);
    const kind = stepKinds[step.kind];
    const done = kind.play(step, stage);
    if (kind.isAwaited) await done;
    underWay.push(done);
  }
  await Promise.all(underWay);
  await aftermath(stage);
}
