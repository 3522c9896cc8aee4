import { QueryClient } from '@tanstack/react-query';
import {
  ApiError,
  ConnectionError,
  type Problem,
  type ProblemCode,
  TenureClient,
} from '../../client/index.ts';
import { Refusal } from '../../model/problem.ts';
import { BASE_URL } from '../session/base.ts';
import { asThisPerson } from '../session/login.ts';

export const api = new TenureClient(BASE_URL, asThisPerson);

/** The service's refusal, or a form's own. */
export function problemIn(error: unknown): Problem | undefined {
  return error instanceof ApiError || error instanceof Refusal ? error.problem : undefined;
}

/** The error, if it takes another request and not another try. */
export function refusalIn(error: Error | null): Error | undefined {
  return error && (problemIn(error)?.status ?? 500) < 500 ? error : undefined;
}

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
