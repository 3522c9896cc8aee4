import { liveSampleHistory, type Stage } from './sample-history.ts';

export interface Stop {
  says: string;
  /** What happens first, unseen. */
  plays?: (stage: Stage) => Promise<void>;
  /** The clock first skips to each of these, in hours from 09:00 UTC on the first Monday. It stops at the real time. */
  skipsTo?: number[];
  /** Command lines, without the program's name. */
  runs: string[];
}

/** The tour types real commands, so all that it shows is what a user would see. */
export const tour: Stop[] = [
  {
    says: 'Signing in grants nothing by itself. Here each team’s operators are the group developers, and you are an administrator.',
    runs: ['whoami'],
  },
  {
    says: 'Provision from the vRA 8 catalog. It succeeds only once the machine has been read back.',
    runs: ['apply examples/tour.yaml'],
  },
  {
    says: 'Add a disk, marked keep. vRA would delete it with its machine.',
    runs: ['disk add preview --name data --size-gb 20 --keep'],
  },
  {
    says: 'Power off, asking the guest first, and on again.',
    runs: ['power off preview', 'power on preview'],
  },
  {
    says: 'Nobody needs it at night, or for longer than two days.',
    runs: [
      'schedule set office-hours --file examples/schedules/office-hours.yaml',
      'schedule preview office-hours',
      'schedule attach preview office-hours',
      'lease set preview 2d --grace 1d',
    ],
  },
  { says: 'Skip to the evening. The schedule has stopped it.', skipsTo: [10], runs: ['show preview'] },
  {
    says: 'Skip ahead. It is warned, expires, and is destroyed once the notice is out and the grace is over.',
    skipsTo: [25, 49, 74],
    runs: ['history preview'],
  },
  { says: 'The disk has outlived its machine, and can be attached to another.', runs: ['disk list'] },
  {
    says: 'Three months pass for a few other deployments. Tenure has counted every hour, and knows what could go.',
    plays: liveSampleHistory,
    skipsTo: [Infinity],
    runs: ['report usage --from 2020-01-01', 'report waste'],
  },
  {
    says: 'On Cloud Director, one task makes all the machines of a vApp, and one more starts them.',
    runs: ['apply examples/vcd.yaml'],
  },
  {
    says: 'A hook gave them their names and addresses. It is told when each has gone, and takes those back.',
    runs: ['history store'],
  },
  {
    says: 'One machine leaves the running vApp. Only that one is stopped.',
    runs: ['machine remove store web-2 --yes'],
  },
  { says: 'The others never stopped.', runs: ['list'] },
  { says: 'Destroy it. The receipt accounts for everything that it had.', runs: ['destroy store --yes'] },
];
