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

/** The life of one forgotten server. The tour types real commands, so all that it shows is what a user would see. */
export const tour: Stop[] = [
  {
    says: 'On Monday morning you need a server for a preview, so you order one from the vRA 8 catalog.',
    runs: ['apply examples/tour.yaml'],
  },
  {
    says: 'The results must outlive the server, so you give them a disk that is marked keep.',
    runs: ['disk add preview --name data --size-gb 20 --keep'],
  },
  {
    says: 'You do not need the server at night, or for longer than two days.',
    runs: [
      'schedule set office-hours --file examples/schedules/office-hours.yaml',
      'schedule attach preview office-hours',
      'lease set preview 2d --grace 1d',
    ],
  },
  {
    says: 'That evening the schedule stops the server, and Tenure can tell you why it is off.',
    skipsTo: [10],
    runs: ['show preview'],
  },
  {
    says: 'Then you forget the server. Tenure warns you, stops it when the lease ends, and destroys it a day later.',
    skipsTo: [25, 49, 74],
    runs: ['history preview'],
  },
  { says: 'vRA would have deleted your disk with the server. Tenure has kept it.', runs: ['disk list'] },
  {
    says: 'Three months later, other teams have servers too. The waste report shows what could go, including your disk.',
    plays: liveSampleHistory,
    skipsTo: [Infinity],
    runs: ['report waste'],
  },
];

export const whatToTryNext = `What to try next:
  1. Open the Console link above, which signs you in. Its Cost page has the three months.
  2. In another terminal, in this folder, run: npx tenure list
  3. Follow docs/tutorial.md to make, change and destroy a deployment of your own.

Still serving. Ctrl-C stops the demo, and nothing is kept.`;
