const idOf = ({ pk, sk }) => `${pk}\0${sk}`;

/** Rows in the order of their sort keys, by partition, so that a read costs what it returns. */
class Partitions {
  rows = new Map();

  /** Replaces the row at a key or, with no row, removes it. */
  set({ pk, sk }, row) {
    const rows = this.rows.get(pk) ?? [];
    this.rows.set(pk, rows);
    const at = countBefore(rows, sk);
    rows.splice(at, Number(rows[at]?.sk === sk), ...(row ? [{ sk, row }] : []));
  }

  read(pk, { limit, after, descending }) {
    const rows = this.rows.get(pk) ?? [];
    const at = after ? countBefore(rows, after) : descending ? rows.length : 0;
    const from = after && rows[at]?.sk === after ? at + 1 : at;
    const found = descending
      ? rows.slice(Math.max(0, at - limit), at).reverse()
      : rows.slice(from, from + limit);
    return found.map(({ row }) => row);
  }
}

function countBefore(rows, sk) {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (rows[middle].sk < sk) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The table, in memory. `later` decides when the indexes catch up with a write. */
export class MemoryTable {
  items = new Map();
  partitions = new Partitions();
  indexes = {
    due: new Partitions(),
    list: new Partitions(),
    history: new Partitions(),
    team: new Partitions(),
  };
  /** Where the indexes have each item now. */
  indexed = new Map();

  constructor(public later = (catchUp) => catchUp()) {}

  peek(key) {
    return this.items.get(idOf(key));
  }

  async get(key) {
    return this.peek(key);
  }

  async put(item) {
    if ((this.peek(item)?.version ?? 0) !== item.version - 1) return false;
    this.set(item);
    return true;
  }

  set(item) {
    this.items.set(idOf(item), item);
    this.partitions.set(item, item);
    this.later(() => this.index(item));
  }

  async remove(key) {
    this.items.delete(idOf(key));
    this.partitions.set(key, undefined);
    this.later(() => this.index(key));
  }

  async query(pk, range) {
    return this.partitions.read(pk, range);
  }

  async search(index, pk, range) {
    return this.indexes[index].read(pk, range);
  }

  index({ pk, sk }) {
    const [before = {}, now = {}] = [this.indexed.get(idOf({ pk, sk })), this.peek({ pk, sk })?.indexes];
    for (const [name, index] of Object.entries(this.indexes)) {
      if (before[name]) index.set(before[name], undefined);
      if (now[name]) index.set(now[name], { key: { pk, sk }, sortKey: now[name].sk });
    }
    this.indexed.set(idOf({ pk, sk }), now);
  }

  backUp() {
    return [...this.items.values()];
  }

  restore(backup) {
    for (const item of this.backUp()) void this.remove(item);
    for (const item of backup) this.set(item);
  }

  under(pk) {
    return this.partitions.read(pk, { limit: Infinity });
  }

  count(sk) {
    return [...this.items.values()].filter((item) => item.sk === sk).length;
  }

  /** Every record of a kind, as it is now. */
  records(sk) {
    return [...this.items.values()].filter((item) => item.sk === sk).map(({ data }) => JSON.parse(data));
  }
}
