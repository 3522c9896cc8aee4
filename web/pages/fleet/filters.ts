import { useEffect, useState } from 'react';
import { useSearchParams } from 'wouter';
import type { DeploymentFilter, Summary } from '../../../client/index.ts';
import { DeploymentStatus } from '../../../model/api.ts';
import { FleetOrder, FleetView } from '../../../model/search.ts';

const names = ['q', 'show', 'team', 'endpoint', 'owner', 'power', 'status', 'sort', 'page'] as const;
export type FilterName = (typeof names)[number];
export type Filters = Record<FilterName, string>;

const TYPING_PAUSE_MS = 200;

let lastAddress = '/';
/** The fleet as it was last filtered, for the way back to it. */
export const fleetAddress = () => lastAddress;

/** The address is where the filters are kept, so that a view can be bookmarked and passed on. */
export function useFilters() {
  const [parameters, setParameters] = useSearchParams();
  const filters = Object.fromEntries(names.map((name) => [name, parameters.get(name) ?? ''])) as Filters;
  useEffect(() => {
    lastAddress = parameters.size > 0 ? `/?${parameters.toString()}` : '/';
  }, [parameters]);
  function change(changes: Partial<Filters>) {
    const kept = Object.entries({ ...filters, page: '', ...changes }).filter(([, value]) => value);
    // Each letter of a search is not a step to go back through.
    setParameters(kept, { replace: 'q' in changes });
  }
  return { filters, change, clear: () => setParameters({ show: 'all' }) };
}

/** So that a search is not sent for every letter. */
export function useOnceTyped(text: string): string {
  const [typed, setTyped] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setTyped(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return typed;
}

export type View = 'mine' | 'all' | FleetView;

/** Owners land on their own deployments, but whoever searches or filters means the whole fleet. */
export function viewOf({ show, sort, page, ...narrowing }: Filters, { owned, deployments }: Summary): View {
  if (show === 'mine' || show === 'all') return show;
  const ownsSome = owned > 0 && owned < deployments;
  const landing = ownsSome && !Object.values(narrowing).some(Boolean) ? 'mine' : 'all';
  return FleetView.safeParse(show).data ?? landing;
}

/** What someone has mistyped in the address is left out. */
export function requestFor(filters: Filters, view: View, me: string): DeploymentFilter {
  const { q, team, endpoint, owner, power, status, sort } = filters;
  return {
    q: q.trim() || undefined,
    team: team || undefined,
    endpoint: endpoint || undefined,
    owner: view === 'mine' ? me : owner || undefined,
    show: FleetView.safeParse(view).data,
    power: power === 'on' || power === 'off' ? power : undefined,
    status: DeploymentStatus.safeParse(status).data,
    order: FleetOrder.safeParse(sort).data ?? 'attention',
  };
}
