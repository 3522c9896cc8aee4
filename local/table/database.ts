// LevelDB, or its equal in memory, used by one caller at a time.
import { MemoryLevel } from 'memory-level';
import pLimit from 'p-limit';
import { messageOf } from '../../model/problem.ts';
import { cannotWrite, isDiskFull } from '../disk-errors.ts';
import type { Row } from './keys.ts';

/** LevelDB's own log and manifest grow with every compaction, and start afresh only when it is opened. */
const WRITES_BETWEEN_REOPENINGS = 100_000;

export type Change = { type: 'put'; key: string; value: Row } | { type: 'del'; key: string };

export interface KeyRange {
  gt: string;
  lt: string;
  limit: number;
  reverse?: boolean;
}

interface Store {
  open(): Promise<void>;
  close(): Promise<void>;
  getSync(key: string): Row | undefined;
  values(range: KeyRange): { all(): Promise<Row[]> };
  batch(changes: Change[], options: object): Promise<void>;
}

export class Database {
  private readonly inTurn = pLimit(1);
  private writes = 0;
  private failure?: Error;

  private constructor(
    private readonly store: Store,
    private readonly path: string | undefined,
    private readonly onFailure: (failure: Error) => void,
  ) {}

  /** Without a path it is in memory. `onFailure` hears of the write after which it takes no more calls. */
  static async open(path: string | undefined, onFailure: (failure: Error) => void): Promise<Database> {
    const options = { valueEncoding: 'json' };
    const store = path
      ? new (await loadLevel())<string, Row>(path, options)
      : new MemoryLevel<string, Row>(options);
    await store.open().catch((error: unknown) => {
      throw whyNotOpen(path, error);
    });
    return new Database(store, path, onFailure);
  }

  get(key: string): Promise<Row | undefined> {
    return this.use(() => this.store.getSync(key));
  }

  range(range: KeyRange): Promise<Row[]> {
    // all() closes its iterator. One left open would keep every file that it could read from being deleted.
    return this.use(() => this.store.values(range).all());
  }

  /** Writes all that `decide` makes of a key's present row, or none of it. It is on the disk when this answers. */
  change(key: string, decide: (current: Row | undefined) => Change[]): Promise<void> {
    return this.use(() => this.write(decide(this.store.getSync(key))));
  }

  close(): Promise<void> {
    return this.inTurn(() => this.store.close());
  }

  private use<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    return this.inTurn(() => (this.failure ? Promise.reject(this.failure) : work()));
  }

  private async write(changes: Change[]): Promise<void> {
    if (changes.length === 0) return;
    try {
      await this.store.batch(changes, { sync: true });
      if (++this.writes % WRITES_BETWEEN_REOPENINGS === 0)
        await this.store.close().then(() => this.store.open());
    } catch (error) {
      // LevelDB would accept writes behind a torn one, and then drop them when it is next opened.
      this.failure = cannotWrite(this.path ?? 'The table', error);
      this.onFailure(this.failure);
      throw this.failure;
    }
  }
}

/** It is a native module, so the package leaves it to those who keep a data folder. */
async function loadLevel() {
  const { Level } = await import('level').catch((error: unknown) => {
    if ((error as { code?: string }).code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new Error('A data folder needs LevelDB. Install it beside Tenure, with: npm install level@10');
  });
  return Level;
}

function whyNotOpen(path = 'memory', error: unknown): Error {
  const { cause = error } = error as { cause?: unknown };
  if ((cause as { code?: string }).code === 'LEVEL_LOCKED')
    return new Error('Another tenure local is using this data folder.');
  return isDiskFull(cause)
    ? cannotWrite(path, cause)
    : new Error(`The table in ${path} cannot be opened: ${messageOf(cause)}`);
}
