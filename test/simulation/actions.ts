// How to draw each request. `draft` has the chance, a machine to act `on`, and the deployment as planned so far.
import { sizeOfDisk } from './identities.ts';

const onMachine = (weight) => ({ weight, draw: ({ on }) => on });

/** Answers nothing until the deployment has been given a disk. */
const onDisk = (more = () => ({})) => ({
  weight: 2,
  draw({ chance, deployment }) {
    const disk = chance.pick(deployment.disks);
    return disk && { disk: disk.name, ...more(disk, chance) };
  },
});

/** Answers nothing until the deployment has been asked for a snapshot. */
const onSnapshot = { weight: 3, draw: ({ chance, deployment }) => chance.pick(deployment.snapshots) };

export const actions = {
  'power-on': onMachine(2),
  'power-off': onMachine(2),
  reboot: onMachine(2),
  reset: onMachine(1),
  suspend: onMachine(1),
  refresh: { weight: 1, draw: () => ({}) },
  resize: {
    weight: 2,
    draw: ({ on, chance, deployment: { cpuCounts } }) => ({
      ...on,
      cpus: cpuCounts ? chance.pick(cpuCounts) : chance.between(2, 8),
      allowRestart: true,
    }),
  },
  snapshot: {
    weight: 2,
    draw({ on, serial, deployment }) {
      const snapshot = { ...on, name: `s${serial()}` };
      deployment.snapshots.push(snapshot);
      return { ...snapshot, replace: deployment.hasOneSnapshot };
    },
  },
  'revert-snapshot': onSnapshot,
  'delete-snapshot': onSnapshot,
  'add-disk': {
    weight: 6,
    draw({ on, chance, serial, deployment }) {
      const name = `d${serial()}`;
      const disk = { name, sizeGb: sizeOfDisk(name), keep: !deployment.keepsNoDisks && chance.happens(0.5) };
      deployment.disks.push(disk);
      return { ...on, ...disk };
    },
  },
  'grow-disk': onDisk(({ sizeGb }, chance) => ({
    sizeGb: sizeGb + chance.between(1, 9),
    allowRestart: true,
  })),
  'detach-disk': { ...onDisk(), weight: 5 },
  'remove-disk': onDisk(),
  // Which disk is chosen when it is asked, from those that are kept by then.
  'attach-disk': onMachine(2),
  'add-machines': {
    weight: 2,
    draw({ serial, deployment: { machines, image } }) {
      machines.push(`m${serial()}`);
      return { machines: [{ name: machines.at(-1), image }] };
    },
  },
  'remove-machines': onMachine(1),
  run: {
    weight: 1,
    draw: ({ on, serial }) => ({
      ...on,
      name: 'Update.Tags',
      inputs: { tags: [{ key: 'run', value: `t${serial()}` }] },
    }),
  },
  'update-inputs': {
    weight: 2,
    draw: ({ deployment: { machines } }) => {
      machines.push(`Web[${machines.length + 1}]`);
      return { inputs: { count: machines.length + 1 } };
    },
  },
};
