// Why a deployment needs someone's attention.
import type { Deployment } from '../../client/index.ts';
import type { Tone } from '../ui/badge.tsx';
import { DAY_MS } from '../words/time.ts';

const SOON_MS = 3 * DAY_MS;

export const isGone = ({ status }: Deployment) => status === 'destroyed' || status === 'released';

/** Its provision ended before it made anything. */
export const wasNeverMade = ({ status }: Deployment) => status === 'rejected' || status === 'cancelled';

export function endsSoon({ status, lease: { expiresAt } }: Deployment, now: number): boolean {
  if (status === 'recycled') return false;
  return status === 'expired' || (expiresAt !== null && Date.parse(expiresAt) - now < SOON_MS);
}

interface Concern {
  text: string;
  tone: Tone;
  applies: (deployment: Deployment, now: number) => boolean;
}

/** The most urgent first: what will be destroyed by itself comes before what is merely broken. */
const concerns: Concern[] = [
  { text: 'Expired', tone: 'danger', applies: ({ status }) => status === 'expired' },
  { text: 'Failed', tone: 'danger', applies: ({ status }) => status === 'failed' },
  {
    text: 'Operation failed',
    tone: 'danger',
    applies: ({ status, failure }) => failure !== null && !failure.isOversized && status !== 'failed',
  },
  { text: 'Larger than declared', tone: 'danger', applies: ({ failure }) => failure?.isOversized === true },
  { text: 'Missing', tone: 'danger', applies: ({ status }) => status === 'missing' },
  { text: 'Outcome unknown', tone: 'danger', applies: ({ unresolved }) => unresolved.length > 0 },
  {
    text: 'Ends soon',
    tone: 'warning',
    applies: (deployment, now) => deployment.status !== 'expired' && endsSoon(deployment, now),
  },
  { text: 'Awaiting approval', tone: 'warning', applies: ({ pending }) => pending.length > 0 },
  { text: 'Drift', tone: 'warning', applies: ({ drift }) => drift.length > 0 },
  { text: 'Unreadable', tone: 'warning', applies: ({ stale }) => stale !== null },
];

export function concernsOf(deployment: Deployment, now: number): Concern[] {
  return isGone(deployment) ? [] : concerns.filter(({ applies }) => applies(deployment, now));
}

/** Lower is more urgent. */
export function urgencyOf(deployment: Deployment, now: number): number {
  const [worst] = concernsOf(deployment, now);
  return worst ? concerns.indexOf(worst) : concerns.length;
}
