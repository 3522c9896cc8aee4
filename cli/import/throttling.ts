import { ApiError } from '../../client/index.ts';
import type { Session } from '../session.ts';

const MOST_PAUSES = 20;

/** Hundreds of imports use up a platform's allowance of reads. A request that it turned away changed nothing. */
export async function patiently<Result>(
  { terminal }: Session,
  request: () => Promise<Result>,
): Promise<Result> {
  for (let pauses = 0; ; pauses++) {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof ApiError) || !error.retryAfterSeconds || pauses === MOST_PAUSES) throw error;
      await terminal.pause(error.retryAfterSeconds * 1000);
    }
  }
}
