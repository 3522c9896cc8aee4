// Which deployments a list asks for, and what a search finds in one.
import type { DeploymentStatus } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { FleetView, Match } from '../../../model/search.ts';
import { sameName } from '../goals/context.ts';
import { machineFacts } from '../inventory/last-known.ts';
import { isSelected } from '../selector.ts';
import { statusOf } from '../status/status.ts';
import { concernsOf, viewsOf } from './concerns.ts';

/** All that is given must match. */
export interface DeploymentFilter {
  team?: string;
  endpoint?: string;
  owner?: string;
  schedule?: string;
  status?: DeploymentStatus;
  tags: [key: string, value: string][];
  q?: string;
  show?: FleetView;
  power?: 'on' | 'off';
}

/** Everything that a search finds it by. A stopped machine is found by the address that it last had. */
export function searchablesOf(record: DeploymentRecord): Match[] {
  const { latest, last } = record.observed;
  const machines = (latest?.exists ? latest : last)?.machines ?? [];
  return [
    { field: 'name', value: record.name },
    { field: 'owner', value: record.owner },
    ...Object.entries(record.desired.tags).map((tag): Match => ({ field: 'tag', value: tag.join('=') })),
    ...machineFacts(record).flatMap(({ name, addresses }): Match[] => [
      { field: 'machine', value: name },
      ...addresses.map((value): Match => ({ field: 'address', value, machine: name })),
    ]),
    ...machines.flatMap(({ platformName }): Match[] =>
      platformName ? [{ field: 'machine', value: platformName }] : [],
    ),
  ];
}

/** The start of a name is enough. All else has to be whole, or `10.0.0.1` would find `10.0.0.17`. */
export function matchesOf(record: DeploymentRecord, q: string): Match[] {
  return searchablesOf(record).filter(({ field, value }) =>
    sameName(field === 'name' ? value.slice(0, q.length) : value, q),
  );
}

export function passes(record: DeploymentRecord, filter: DeploymentFilter): boolean {
  const { team, endpoint, owner, schedule, status, tags, q, show, power } = filter;
  return (
    isSelected(record, { team, endpoint, owner }) &&
    (!schedule || sameName(schedule, record.desired.schedule?.name ?? '')) &&
    (status ? statusOf(record) === status : !record.gone) &&
    tags.every(([key, value]) => record.desired.tags[key] === value) &&
    (!q || matchesOf(record, q).length > 0) &&
    (!show || viewsOf(concernsOf(record)).includes(show)) &&
    (!power || !!record.observed.latest?.machines.some((machine) => machine.power === power))
  );
}
