const idOf = ({ pk, sk }) => `${pk}\0${sk}`;

function inRange(rows, sortKeyOf, { limit, after, descending }) {
  const sign = descending ? -1 : 1;
  const compare = (a, b) => sign * (a < b ? -1 : Number(a > b));
  return rows
    .filter((row) => !after || compare(sortKeyOf(row), after) > 0)
    .sort((a, b) => compare(sortKeyOf(a), sortKeyOf(b)))
    .slice(0, limit);
}

/** The table, in memory. `later` decides when the indexes catch up with a write. */
export class MemoryTable {
  items = new Map();
  indexed = new Map();

  constructor(public later = (catchUp) => catchUp()) {}

  async get(key) {
    return this.items.get(idOf(key));
  }

  async put(item) {
    if ((this.items.get(idOf(item))?.version ?? 0) !== item.version - 1) return false;
    this.items.set(idOf(item), item);
    this.later(() => this.index(item));
    return true;
  }

  async remove(key) {
    this.items.delete(idOf(key));
    this.later(() => this.index(key));
  }

  async query(pk, range) {
    return inRange(this.under(pk), ({ sk }) => sk, range);
  }

  async search(index, pk, range) {
    const rows = [...this.indexed.values()]
      .filter(({ indexes }) => indexes[index]?.pk === pk)
      .map((item) => ({ key: { pk: item.pk, sk: item.sk }, sortKey: item.indexes[index].sk }));
    return inRange(rows, ({ sortKey }) => sortKey, range);
  }

  index(key) {
    const item = this.items.get(idOf(key));
    if (item) this.indexed.set(idOf(key), item);
    else this.indexed.delete(idOf(key));
  }

  under(pk) {
    return [...this.items.values()].filter((item) => item.pk === pk);
  }

  count(sk) {
    return [...this.items.values()].filter((item) => item.sk === sk).length;
  }

  /** Every record of a kind, as it is now. */
  records(sk) {
    return [...this.items.values()].filter((item) => item.sk === sk).map(({ data }) => JSON.parse(data));
  }
}
