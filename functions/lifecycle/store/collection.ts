import type * as z from 'zod';
import { Refusal } from '../../../model/problem.ts';
import { FORMAT } from '../../../model/records/format.ts';
import type { Item, Key, Range, Table } from '../ports/infrastructure.ts';

/** Some writer wins every round, so only a fault can use these up. */
const MOST_ROUNDS = 200;

const ITEMS_IN_A_PAGE = 1000;

export interface Versioned<Value> {
  value: Value;
  version: number;
}

interface Layout<Value, Id> {
  schema: z.ZodType<Value>;
  /** Brings what an earlier format stored to the present shape. Left out where that needs no change. */
  migrate?: (stored: unknown) => unknown;
  keyOf: (id: Id) => Key;
  idOf: (value: Value) => Id;
  indexesOf?: (value: Value) => Item['indexes'];
  /** Brings up to date what follows from the rest of a record. It is applied to all that is written. */
  derive?: (value: Value) => Value;
}

export function checkIsReadable(what: string, format: number): void {
  if (format > FORMAT)
    throw new Refusal(
      'newer-format',
      `${what} was written by a newer Tenure (format ${format}). Upgrade to read it.`,
    );
}

/** The records of one kind. It offers only conditional writes, so no caller can skip the check. */
export class Collection<Value, Id> {
  constructor(
    private readonly table: Table,
    private readonly layout: Layout<Value, Id>,
  ) {}

  async get(id: Id): Promise<Value | undefined> {
    return (await this.read(id))?.value;
  }

  keyOf(id: Id): Key {
    return this.layout.keyOf(id);
  }

  read(id: Id): Promise<Versioned<Value> | undefined> {
    return this.readAt(this.layout.keyOf(id));
  }

  async readAt(key: Key): Promise<Versioned<Value> | undefined> {
    const item = await this.table.get(key);
    return item && { value: this.decode(item), version: item.version };
  }

  async under(pk: string, range: Range): Promise<Value[]> {
    return (await this.table.query(pk, range)).map((item) => this.decode(item));
  }

  /** The whole of a partition, of which only a page is in memory at a time. */
  async *allUnder(pk: string): AsyncGenerator<Value> {
    let after: string | undefined;
    do {
      const page = await this.table.query(pk, { after, limit: ITEMS_IN_A_PAGE });
      for (const item of page) yield this.decode(item);
      after = page[ITEMS_IN_A_PAGE - 1]?.sk;
    } while (after);
  }

  /** The record as `write` would store it, for a caller that goes on working with it. */
  derived(value: Value): Value {
    return this.layout.derive?.(value) ?? value;
  }

  /** Writes over `version`, which is 0 for a new record. False if someone else wrote first. */
  write(value: Value, version: number): Promise<boolean> {
    return this.put(this.derived(value), version);
  }

  private async put(value: Value, version: number, data = JSON.stringify(value)): Promise<boolean> {
    const { schema, keyOf, idOf, indexesOf } = this.layout;
    // A record that cannot be read back could never be changed again, nor its deployment destroyed.
    schema.parse(value);
    return this.table.put({
      ...keyOf(idOf(value)),
      format: FORMAT,
      version: version + 1,
      data,
      indexes: indexesOf?.(value) ?? {},
    });
  }

  remove(id: Id): Promise<void> {
    return this.table.remove(this.layout.keyOf(id));
  }

  /** Saves what `decide` makes of the current record, asking again for as long as others write first. */
  async replace<Next extends Value | undefined>(
    id: Id,
    decide: (current: Value | undefined) => Next | Promise<Next>,
  ): Promise<Next> {
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const current = await this.read(id);
      const before = JSON.stringify(current?.value);
      const decided = await decide(current?.value);
      if (decided === undefined) return decided;
      const next = this.derived(decided);
      const data = JSON.stringify(next);
      if (data === before || (await this.put(next, current?.version ?? 0, data))) return next as Next;
    }
    throw new Error(`${this.layout.keyOf(id).pk} kept changing while it was being updated.`);
  }

  /** Like `replace`, for a record that exists. */
  update(id: Id, decide: (record: Value) => Value | Promise<Value>): Promise<Value> {
    return this.replace(id, (record) => {
      if (record === undefined) throw new Error(`${this.layout.keyOf(id).pk} is not in the table.`);
      return decide(record);
    });
  }

  private decode({ pk, format, data }: Item): Value {
    checkIsReadable(pk, format);
    const { schema, migrate } = this.layout;
    const stored: unknown = JSON.parse(data);
    return schema.parse(format < FORMAT && migrate ? migrate(stored) : stored);
  }
}
