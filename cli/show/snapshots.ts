import type { SnapshotView } from '../../model/api.ts';
import { type Listing, moment } from './format.ts';

export function snapshotList(snapshots: SnapshotView[]): Listing {
  const rows = snapshots.map(({ deployment, machine, name, createdAt, expiresAt }) => [
    deployment,
    machine,
    name,
    moment(createdAt) ?? 'unknown',
    moment(expiresAt) ?? 'never',
  ]);
  return {
    headings: ['deployment', 'machine', 'snapshot', 'taken', 'expires'],
    rows,
    none: 'There are no snapshots.',
  };
}
