import { ApiError, ConnectionError } from '../client/index.ts';
import { elapsed } from '../client/wording.ts';
import type { Operation } from '../model/api.ts';
import type { Session } from './session.ts';
import { withMoments } from './show/format.ts';
import { plain } from './terminal.ts';

/** The operation goes on without us, so a service that is restarting is waited for. */
export const OUTAGE_ENDURED_MS = 120_000;
const CLEAR_LINE = '\r\x1b[2K';

/** Follows an operation until it is done or `deadline` has passed, and shows each thing that it waits for. */
export async function follow(
  { client, terminal }: Session,
  start: Operation,
  deadline: number,
): Promise<Operation> {
  const { err, colors } = terminal;
  const startedAt = Date.now();
  let [operation, answeredAt, shown] = [start, startedAt, ''];

  while (!operation.done && Date.now() < deadline) {
    const waited = Date.now() - startedAt;
    const time = elapsed(waited).padStart(7);
    const news = describe(operation);
    if (err.isTTY) err.write(CLEAR_LINE);
    if (news && news !== shown) terminal.say(`${colors.dim(time)}  ${(shown = news)}`);
    if (err.isTTY) err.write(colors.dim(`${time}  …`));

    await terminal.pause(Math.min(Math.max(200, waited / 20), 3000, Math.max(0, deadline - Date.now())));
    try {
      operation = await client.operation(start.id);
      answeredAt = Date.now();
    } catch (error) {
      if (!isPassing(error) || Date.now() - answeredAt > OUTAGE_ENDURED_MS) throw error;
      operation = { ...operation, waitingFor: 'Tenure to answer', platformStatus: null };
    }
  }
  if (err.isTTY) err.write(CLEAR_LINE);
  return operation;
}

export function isPassing(error: unknown): boolean {
  if (error instanceof ApiError) return error.problem.status >= 500;
  return error instanceof ConnectionError && error.status !== 401 && error.status !== 403;
}

function describe({ status, step, waitingFor, platformStatus, overdue, cancelling }: Operation): string {
  if (!waitingFor) return '';
  const notes = [platformStatus, overdue && 'overdue', cancelling && 'being cancelled']
    .filter(Boolean)
    .join(', ');
  return plain(`${step ?? status}: waiting for ${withMoments(waitingFor)}${notes && ` [${notes}]`}`);
}
