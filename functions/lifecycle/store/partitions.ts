// The partitions of the table and of its indexes.
import type { Key } from '../ports/infrastructure.ts';

/** Spreads the due index's writes over partitions. Changing it would strand what is already due. */
export const dueShards = ['due#0', 'due#1', 'due#2', 'due#3'];

export const partitions = {
  deployments: (which: 'live' | 'gone') => `deployments#${which}`,
  keptDisks: 'disks',
  keptDisksFrom: (deployment: string) => `disks#${deployment.toLowerCase()}`,
  operations: 'operations',
  /** In the due index, since an operation is in the others already. */
  openOperations: 'open',
  /** In the due index too, by when each is to be removed. Apart, since no sweep need look at them. */
  expiring: 'expiring',
  /** In the due index too: the deployments whose listing has changed since it was filed. */
  unlisted: 'unlisted',
  /** One team's share of a partition of the list index. */
  ofTeam: (team: string, partition: string) => `${team}#${partition}`,
  operationsOf: (deploymentId: string) => `operations#${deploymentId}`,
  trailOf: (deploymentId: string) => `trail#${deploymentId}`,
  schedules: 'schedules',
  usersOf: (schedule: string) => `scheduled#${schedule.toLowerCase()}`,
  offerings: 'offerings',
  rollouts: 'rollouts',
  membersOf: (membersId: string) => `members#${membersId}`,
  lineFor: (endpoint: string) => `line#${endpoint}`,
};

export const trailKey = (sequence: number) => String(sequence).padStart(10, '0');
export const memberKey = (position: number) => String(position).padStart(5, '0');

export function listed(team: string, pk: string, sk: string): { list: Key; team: Key } {
  return { list: { pk, sk }, team: { pk: partitions.ofTeam(team, pk), sk } };
}
