import type { SnapshotView } from '../../model/api.ts';
import type { Colors } from '../terminal.ts';
import { moment, table } from './format.ts';

export function snapshotList(colors: Colors, snapshots: SnapshotView[]): string {
  if (snapshots.length === 0) return 'There are no snapshots.';
  const rows = snapshots.map(({ deployment, machine, name, createdAt, expiresAt }) => [
    deployment,
    machine,
    name,
    moment(createdAt) ?? 'unknown',
    moment(expiresAt) ?? 'never',
  ]);
  return table(colors, ['deployment', 'machine', 'snapshot', 'taken', 'expires'], rows);
}
