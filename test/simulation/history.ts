// A history is what people do, and when. Every machine and snapshot has a name of its own and every disk a size
// of its own, so that the simulator's inventory alone shows anything that was made twice.
import { Chance } from './chance.ts';
import { faultKinds } from './faults.ts';
import { platforms } from './platforms.ts';
import { withRoutines } from './routines.ts';
import { stepKinds } from './steps/index.ts';
import { drawTeam, drawTemplatedTeam, teamOfWay } from './steps/teams.ts';
import { drawTimekeeping } from './steps/timekeeping.ts';

/** Some requests are refused, so a history has steps to spare, which are skipped once it has this many operations. */
export const OPERATIONS = 20;
const STEPS = 300;

/** A way on each of two platforms, and a second on one of them, so that disks can move between deployments. */
function drawWays(chance) {
  const byPlatform = Object.entries(platforms).map(([endpoint, { ways }]) =>
    Object.entries(ways).map(([name, way]) => ({ name, endpoint, ...way })),
  );
  // By way, so that a platform with several comes up more often.
  const first = chance.pick(byPlatform.flat());
  const second = chance.pick(byPlatform.filter((ways) => !ways.includes(first)).flat());
  const { endpoint } = chance.pick([first, second]);
  const another = chance.pick(byPlatform.flat().filter((way) => way.endpoint === endpoint));
  return [first, second, { ...another, name: `${another.name}2` }];
}

export function historyOf(seed) {
  const chance = new Chance(`history ${seed}`);
  let serials = 0;
  const serial = () => ++serials;

  // No request names a deployment's first machine, so nothing but a destroy may change its power.
  const deployments = drawWays(chance).map((way) => {
    const all = way.components?.(way.name) ?? [1, 2, 3].map(() => `m${serial()}`);
    const [bystander, ...machines] = all;
    const spec = {
      name: way.name,
      endpoint: way.endpoint,
      team: teamOfWay(way),
      protected: chance.happens(0.2),
      ...drawTimekeeping(chance),
      ...way.source(all, way.name),
    };
    return { ...way, spec, bystander, machines, disks: [], snapshots: [] };
  });
  // A restore matters most to a deployment that is in its grace.
  const restored = chance.happens(0.2) ? deployments[1] : undefined;
  if (restored) restored.spec.lease = { term: '2m', grace: '180m' };
  // Otherwise there may soon be nothing left to ask anything of.
  if (deployments.every(({ spec }) => spec.lease)) delete deployments[0].spec.lease;

  function drawStep(deployment, among = stepKinds) {
    const kind = chance.weighted(among);
    const { draw = () => ({}) } = stepKinds[kind];
    const fields = draw({ chance, serial, deployment });
    const pause = chance.pick([0, 0, 1, 3, 10, 40]) * 1000;
    return fields ? [{ pause, kind, name: deployment.name, ...fields }] : [];
  }

  // What is typed into the console stays in the execution's history, so it is no place for a template's or a guest's secrets.
  const steps = deployments.map(({ name, spec, components }) => {
    const fromConsole = !components && chance.happens(0.2);
    if (fromConsole) spec.machines = spec.machines.map(({ name, image }) => ({ name, image }));
    return { pause: 0, kind: 'provision', name, spec, fromConsole };
  });
  steps.unshift({ pause: 0, kind: 'define-schedule' }, { pause: 0, kind: 'watch-for-approvals' });
  while (steps.length < STEPS) steps.push(...drawStep(chance.pick(deployments)));

  const { ask, ...disturbances } = stepKinds;
  function drawEnding(deployment) {
    const { name } = deployment;
    if (chance.happens(0.7))
      return [
        { pause: 1000, kind: 'ask', name, ...ask.destroying(chance) },
        ...drawStep(deployment, disturbances),
        ...drawStep(deployment, { 'use-name-again': {} }),
      ];
    return chance.happens(0.4) ? [{ pause: 1000, kind: 'hand-over', name }] : [];
  }
  const days =
    !restored && chance.happens(0.35) ? drawStep(chance.pick(deployments), { 'days-pass': {} }) : [];
  const endings = deployments.filter((each) => each !== restored).flatMap(drawEnding);
  const unprotected = deployments.filter(({ spec }) => !spec.protected && !spec.lease);
  const undone = !restored && new Chance(`undo ${seed}`).happens(0.3) ? unprotected[0]?.name : undefined;
  steps.push(
    ...[...days, ...endings.filter(({ name }) => name !== undone)].map((step) => ({
      ...step,
      isEnding: true,
    })),
  );
  const bystanders = Object.fromEntries(deployments.map(({ name, bystander }) => [name, bystander]));
  const faults = faultKinds.filter(() => chance.happens(0.7));
  const team = drawTeam(chance, deployments);
  return {
    seed,
    ...withRoutines(seed, steps, deployments),
    bystanders,
    faults,
    team,
    hasHooks: new Chance(`hooks ${seed}`).happens(0.4),
    undoes: undone,
    templatedTeam: drawTemplatedTeam(chance, deployments),
    restores: restored?.name,
  };
}
