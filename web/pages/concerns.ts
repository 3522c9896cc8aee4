// Why a deployment needs someone's attention.
import type { Deployment } from '../../client/index.ts';
import type { Concern } from '../../model/search.ts';
import type { Tone } from '../ui/badge.tsx';

export const isGone = ({ status }: Deployment) => status === 'destroyed' || status === 'released';

/** Its provision ended before it made anything. */
export const wasNeverMade = ({ status }: Deployment) => status === 'rejected' || status === 'cancelled';

export const endsSoon = ({ concerns }: Deployment) =>
  concerns.includes('expired') || concerns.includes('ends-soon');

export const concernWords: Record<Concern, { text: string; tone: Tone }> = {
  expired: { text: 'Expired', tone: 'danger' },
  failed: { text: 'Failed', tone: 'danger' },
  'operation-failed': { text: 'Operation failed', tone: 'danger' },
  oversized: { text: 'Larger than declared', tone: 'danger' },
  missing: { text: 'Missing', tone: 'danger' },
  'outcome-unknown': { text: 'Outcome unknown', tone: 'danger' },
  'ends-soon': { text: 'Ends soon', tone: 'warning' },
  'awaiting-approval': { text: 'Awaiting approval', tone: 'warning' },
  drift: { text: 'Drift', tone: 'warning' },
  unreadable: { text: 'Unreadable', tone: 'warning' },
};
