import { writeFileSync } from 'node:fs';
import { Connection } from '../../client/connection.ts';
import { ApiError, ConnectionError, type TenureClient } from '../../client/index.ts';
import type { Trialled } from '../../model/survey.ts';
import manifest from '../../package.json' with { type: 'json' };
import { UsageError } from '../exit.ts';
import type { Session } from '../session.ts';

/** The routes of `tenure local` that record. They are no part of the API. */
class Recordings extends Connection {
  constructor({ url, authentication }: TenureClient) {
    super(url, { ...authentication, prefix: '/_local/recordings' });
  }

  async begin(endpoint: string): Promise<string> {
    try {
      return (await this.send<{ id: string }>('POST', '', { body: { endpoint } })).id;
    } catch (error) {
      const status =
        error instanceof ApiError ? error.problem.status : error instanceof ConnectionError && error.status;
      if (status !== 403 && status !== 404) throw error;
      throw new UsageError(
        '--record needs tenure local, and the token that it printed. Run tenure local with your configuration, and record there.',
      );
    }
  }

  end(id: string, trial?: Trialled): Promise<{ comment?: string }> {
    return this.send('POST', `/${id}/end`, { body: { trial } });
  }
}

/** Saves what passes between Tenure and the endpoint while `work` runs, also if that fails. */
export async function recording<Result>(
  { client, terminal }: Session,
  { file, endpoint, trial }: { file?: string; endpoint: string; trial?: Trialled },
  work: () => Promise<Result>,
): Promise<Result> {
  if (file === undefined) return work();
  const recordings = new Recordings(client);
  const id = await recordings.begin(endpoint);
  // A file that cannot be written shows before anything is made.
  writeFileSync(file, '');
  try {
    return await work();
  } finally {
    const recorded = await recordings.end(id, trial);
    const log = { version: '1.2', creator: { name: 'Tenure', version: manifest.version }, ...recorded };
    writeFileSync(file, `${JSON.stringify({ log }, null, 1)}\n`);
    terminal.say(
      [`The recording is in ${file}. Look through it before you share it.`, recorded.comment]
        .join(' ')
        .trim(),
    );
  }
}
