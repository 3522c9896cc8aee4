// A history is what people do, and when. Every machine has a name of its own and every disk a size of its own,
// so that the simulator's inventory alone shows anything that was made twice.
import { Chance } from './chance.ts';
import { faultKinds } from './faults.ts';

export const SECRET = 'correct-horse-battery';
/** Tens above this tell data disks apart. Growing adds only units. */
export const SMALLEST_DISK_GB = 100;
/** Some requests are refused, so a history has steps to spare, which are skipped once it has this many operations. */
export const OPERATIONS = 20;
const STEPS = 300;

const events = [
  'cancel',
  'retry',
  'retry',
  'stop',
  'time-out',
  'redrive',
  'lapse',
  'delete-kept-disk',
  'power-off',
  'delete',
  'attach-disk',
  'busy',
];

const ways = {
  catalog: { endpoint: 'vra8' },
  machines: { endpoint: 'vra8', image: 'ubuntu' },
  vapp: { endpoint: 'vcd', image: 'Linux/ubuntu' },
};

export function historyOf(seed) {
  const chance = new Chance(`history ${seed}`);
  let serial = 0;
  const newDisk = () => ({
    name: `d${++serial}`,
    sizeGb: SMALLEST_DISK_GB + serial * 10,
    keep: chance.happens(0.5),
  });

  // No request names a deployment's first machine, so nothing but a destroy may change its power.
  const deployments = Object.entries(ways).map(([name, { endpoint, image }]) => {
    const deployment = {
      name,
      image,
      disks: [],
      machines: image ? [`m${++serial}`, `m${++serial}`] : ['Web[1]', 'Web[2]'],
    };
    const source = image
      ? { machines: [`m${++serial}`, ...deployment.machines].map((machine) => ({ name: machine, image })) }
      : { catalog: { item: 'Web Farm', inputs: { count: 3, adminPassword: SECRET } } };
    const spec = { name, endpoint, protected: chance.happens(0.2), ...source };
    return { ...deployment, spec, bystander: image ? `m${serial}` : 'Web[0]' };
  });

  function actionOn({ image, machines, disks }) {
    const on = { machines: [chance.pick(machines)] };
    const disk = chance.pick(disks);
    const adding = (added = newDisk()) => (disks.push(added), { action: 'add-disk', ...on, ...added });
    return chance.pick([
      () => ({ action: chance.pick(['power-on', 'power-off', 'reboot', 'snapshot']), ...on }),
      () => ({ action: chance.pick(['power-on', 'power-off']), ...on }),
      () => ({ action: 'resize', ...on, cpus: chance.between(2, 8), allowRestart: true }),
      adding,
      adding,
      () => (disk ? { action: chance.pick(['detach-disk', 'remove-disk']), disk: disk.name } : adding()),
      () =>
        disk
          ? {
              action: 'grow-disk',
              disk: disk.name,
              sizeGb: disk.sizeGb + chance.between(1, 9),
              allowRestart: true,
            }
          : adding(),
      () => ({ action: 'attach-disk', ...on }),
      () =>
        image
          ? (machines.push(`m${++serial}`),
            { action: 'add-machines', machines: [{ name: `m${serial}`, image }] })
          : adding(),
      () => (chance.happens(0.6) ? { action: 'remove-machines', ...on } : { action: 'refresh' }),
    ])();
  }

  const steps = deployments.map(({ spec }) => ({ pause: 0, provision: spec }));
  while (steps.length < STEPS) {
    const pause = chance.pick([0, 0, 1, 3, 10, 40]) * 1000;
    const { name, ...deployment } = chance.pick(deployments);
    if (chance.happens(0.7)) {
      steps.push({ pause, name, ask: actionOn(deployment) });
    } else {
      const event = chance.pick(events);
      steps.push({ pause, name, event });
    }
  }
  for (const { name } of deployments.filter(() => chance.happens(0.7))) {
    steps.push({ pause: 1000, name, ask: { action: 'destroy' }, isEnding: true });
    steps.push({ pause: chance.between(0, 20_000), name, event: chance.pick(events), isEnding: true });
  }
  const bystanders = Object.fromEntries(deployments.map(({ name, bystander }) => [name, bystander]));
  return { seed, steps, bystanders, faults: faultKinds.filter(() => chance.happens(0.7)) };
}
