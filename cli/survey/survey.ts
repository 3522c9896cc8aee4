// Reads all that an endpoint's account can see, and changes nothing.
import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import { ApiError, type TenureClient } from '../../client/index.ts';
import type { EndpointCheck } from '../../model/checkup.ts';
import type { Found } from '../../model/import.ts';
import type { Reading } from '../../model/survey.ts';

const READS_AT_A_TIME = 4;
const MOST_PAUSES = 5;

export interface Survey extends EndpointCheck {
  readings: Reading[];
  /** Why there is no list of what to read. */
  unlisted?: string;
}

export async function survey(client: TenureClient, endpoint: string, placement?: string): Promise<Survey> {
  const check = await client.checkEndpoint(endpoint, placement);
  if (!check.checks.some(({ name, status }) => name === 'login' && status === 'passed'))
    return { ...check, readings: [], unlisted: 'A survey needs a login that works.' };

  async function read(thing: Found, pauses = 0): Promise<Reading> {
    const reading = await client.reading(endpoint, thing.platformId).catch((error: unknown) => ({
      machines: [],
      looseDisks: [],
      doubts: [detailOf(error)],
      retryAfterSeconds: undefined,
    }));
    if (!reading.retryAfterSeconds || pauses === MOST_PAUSES) return { ...reading, ...thing };
    await setTimeout(reading.retryAfterSeconds * 1000);
    return read(thing, pauses + 1);
  }

  try {
    const readings = await pLimit(READS_AT_A_TIME).map(
      await client.everythingOn(endpoint, placement),
      (thing) => read(thing),
    );
    return { ...check, ok: check.ok && readings.every(({ doubts }) => doubts.length === 0), readings };
  } catch (error) {
    return { ...check, ok: false, readings: [], unlisted: detailOf(error) };
  }
}

function detailOf(error: unknown): string {
  if (error instanceof ApiError) return error.problem.detail;
  throw error;
}
