import { QueryClient } from '@tanstack/react-query';
import { ApiError, ConnectionError, type ProblemCode, TenureClient } from '../../client/index.ts';
import { BASE_URL } from '../session/base.ts';
import { asThisPerson } from '../session/login.ts';

export const api = new TenureClient(BASE_URL, asThisPerson);

export function codeOf(error: unknown): ProblemCode | undefined {
  return error instanceof ApiError ? error.problem.code : undefined;
}

/** On AWS it is the gateway that refuses a token, and not with a problem. */
export function isUnauthenticated(error: unknown): boolean {
  return codeOf(error) === 'unauthenticated' || (error instanceof ConnectionError && error.status === 401);
}

export const cache = new QueryClient({
  defaultOptions: {
    queries: {
      retry: (failures, error) =>
        failures < 1 && error instanceof ConnectionError && !isUnauthenticated(error),
      refetchInterval: 15_000,
      // Loopback answers while the browser is offline, and elsewhere an error is better than a silent wait.
      networkMode: 'always',
    },
    mutations: { networkMode: 'always' },
  },
});

/** After a change, reads again whatever is on the screen and may have been changed by it. */
export function readAgain(): void {
  void cache.invalidateQueries({ predicate: ({ meta }) => !meta?.asksPlatform });
}

export const remedyIn = (error: unknown) => (error instanceof ApiError ? error.problem.remedy : undefined);
