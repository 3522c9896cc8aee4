// What the pages read, and how often.
import { queryOptions, skipToken } from '@tanstack/react-query';
import type { Deployment, Plan } from '../../client/index.ts';
import { weekOf } from '../../client/week.ts';
import type { Schedule } from '../../model/schedule.ts';
import { api } from './api.ts';
import { serviceNow, setClock } from './clock.ts';

const WHILE_BUSY_MS = 1000;
const AT_REST_MS = 15_000;
export const MOST_OPERATIONS = 100;

/** Each of these costs the platform requests, so none is repeated unasked. */
const fromPlatform = {
  refetchInterval: false,
  refetchOnWindowFocus: false,
  meta: { asksPlatform: true },
} as const;

export const isBusy = ({ queue }: Deployment) => queue.length > 0;

export const meQuery = queryOptions({
  queryKey: ['me'],
  queryFn: async () => {
    const me = await api.me();
    setClock(me.now);
    return me;
  },
  refetchInterval: 60_000,
});

export const deploymentQuery = (name: string) =>
  queryOptions({
    queryKey: ['deployment', name],
    queryFn: () => api.deployment(name),
    refetchInterval: ({ state: { data } }) => (data && isBusy(data) ? 2 * WHILE_BUSY_MS : AT_REST_MS),
  });

export const operationQuery = (id: string) =>
  queryOptions({
    queryKey: ['operation', id],
    queryFn: () => api.operation(id),
    refetchInterval: ({ state: { data, error } }) => {
      if (data?.done) return false;
      return error || data?.status === 'awaiting-approval' ? 5 * WHILE_BUSY_MS : WHILE_BUSY_MS;
    },
  });

export const operationsQuery = (status?: string) =>
  queryOptions({
    queryKey: ['operations', status],
    queryFn: () => api.operations({ status, most: MOST_OPERATIONS }),
    refetchInterval: ({ state: { data } }) =>
      data?.some(({ status }) => status === 'running') ? 5 * WHILE_BUSY_MS : AT_REST_MS,
  });

export const lastProvisionQuery = (deployment: string) =>
  queryOptions({
    queryKey: ['provision', deployment],
    queryFn: async () =>
      (await api.operations({ deployment, most: MOST_OPERATIONS })).find(
        ({ action }) => action === 'provision',
      ) ?? null,
  });

export const approvalsQuery = queryOptions({
  queryKey: ['approvals'],
  queryFn: () => api.operations({ status: 'awaiting-approval' }),
  refetchInterval: 30_000,
});

export const eventsQuery = (name: string, id: string) =>
  queryOptions({
    queryKey: ['events', name, id],
    queryFn: () => api.events(name, id),
    refetchInterval: 60_000,
  });

export const snapshotsQuery = queryOptions({ queryKey: ['snapshots'], queryFn: () => api.snapshots() });
export const rolloutsQuery = queryOptions({
  queryKey: ['rollouts'],
  queryFn: () => api.rollouts({ most: MOST_OPERATIONS }),
});

export const ITEMS_ON_A_PAGE = 50;

export const rolloutQuery = (id: string, page: number) =>
  queryOptions({
    queryKey: ['rollout', id, page],
    queryFn: () => api.rollout(id, { offset: (page - 1) * ITEMS_ON_A_PAGE, limit: ITEMS_ON_A_PAGE }),
    refetchInterval: ({ state: { data } }) => (data?.status === 'running' ? 2 * WHILE_BUSY_MS : AT_REST_MS),
  });

export const pausesQuery = queryOptions({
  queryKey: ['pauses'],
  queryFn: () => api.pauses(),
  refetchInterval: 60_000,
});

export const keptDisksQuery = queryOptions({ queryKey: ['disks'], queryFn: () => api.keptDisks() });
export const schedulesQuery = queryOptions({ queryKey: ['schedules'], queryFn: () => api.schedules() });

export const scheduleQuery = (name: string) =>
  queryOptions({ queryKey: ['schedule', name], queryFn: () => api.schedule(name) });

export const scheduleUsersQuery = (schedule: string) =>
  queryOptions({
    queryKey: ['schedule-users', schedule],
    queryFn: () => api.deployments({ schedule }),
    refetchInterval: 60_000,
  });

export const weekQuery = ({ timeZone, rules, holidays, enforce }: Schedule) => {
  const schedule = { timeZone, rules, holidays, enforce };
  return queryOptions({
    queryKey: ['week', schedule],
    queryFn: () =>
      weekOf(schedule, new Date(serviceNow()).toISOString(), (query) => api.previewSchedule(schedule, query)),
    refetchInterval: 600_000,
  });
};

export const endpointsQuery = queryOptions({
  queryKey: ['endpoints'],
  queryFn: () => api.endpoints(),
  refetchInterval: false,
});

export const endpointCheckQuery = (name: string) =>
  queryOptions({
    queryKey: ['check', name],
    queryFn: () => api.checkEndpoint(name),
    gcTime: 0,
    ...fromPlatform,
  });

export const teamQuery = (name: string) =>
  queryOptions({ queryKey: ['team', name], queryFn: () => api.team(name), refetchInterval: false });

export const catalogQuery = (endpoint: string, placement?: string) =>
  queryOptions({
    queryKey: ['catalog', endpoint, placement],
    queryFn: () => api.catalog(endpoint, placement),
    staleTime: 300_000,
    ...fromPlatform,
  });

export const specQuery = (name: string) =>
  queryOptions({ queryKey: ['spec', name], queryFn: () => api.spec(name), ...fromPlatform });

export const offersQuery = (name: string, machine?: string) =>
  queryOptions({
    queryKey: ['offers', name, machine],
    queryFn: () => api.offers(name, machine),
    ...fromPlatform,
  });

/** A plan is never shown from the cache: it is what the person agrees to. */
export const planQuery = (subject: unknown, plan?: () => Promise<Plan>) =>
  queryOptions({ queryKey: ['plan', subject], queryFn: plan ?? skipToken, gcTime: 0, ...fromPlatform });

export const offeringsQuery = queryOptions({ queryKey: ['offerings'], queryFn: () => api.offerings() });

export const offeringQuery = (name: string) =>
  queryOptions({ queryKey: ['offering', name], queryFn: () => api.offering(name), refetchInterval: false });
