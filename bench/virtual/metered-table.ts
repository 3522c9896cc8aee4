// Counts DynamoDB's capacity units by its documented rules, on the items as they would be stored.
import { toAttributes } from '../../functions/aws/table.ts';
import { indexNames } from '../../functions/aws/table-layout.ts';
import { sum } from '../statistics.ts';

const KB = 1024;
/** Each write also carries `writeId`, a UUID. */
const WRITE_ID_BYTES = 43;
/** A row of an index has the item's keys and its own, and their names. */
const INDEX_OVERHEAD_BYTES = 130;

const sizes = new WeakMap();

function bytesOf(item) {
  if (!item) return 0;
  if (!sizes.has(item)) {
    const attributes = Object.entries(toAttributes(item));
    const each = attributes.map(([name, { S, N, B }]) => name.length + Buffer.byteLength(S ?? N ?? B));
    sizes.set(item, sum(each) + WRITE_ID_BYTES);
  }
  return sizes.get(item);
}

/** DynamoDB charges 100 bytes more for each item, and for each of its rows in an index. */
const storedBytesOf = (item) =>
  item ? bytesOf(item) + 100 + Object.keys(item.indexes).length * (100 + INDEX_OVERHEAD_BYTES) : 0;

const units = (bytes, unitBytes) => Math.max(1, Math.ceil(bytes / unitBytes));

/** An index that holds only keys is written when the item enters it, leaves it, or both to move in it. */
function indexWrites(before, after) {
  const keysIn = (name) => [before, after].map((item) => JSON.stringify(item?.indexes[name]));
  const changed = indexNames.map(keysIn).filter(([was, is]) => was !== is);
  return changed.flat().filter(Boolean).length;
}

export function metered(table, meter) {
  function read(bytes, share = 1) {
    meter.reads++;
    meter.readUnits += share * units(bytes, 4 * KB);
  }
  /** A write whose condition fails is charged too. */
  function write(before, after, tookEffect) {
    meter.writeUnits += units(Math.max(bytesOf(before), bytesOf(after)), KB);
    if (!tookEffect) return;
    meter.writeUnits += indexWrites(before, after);
    meter.storedBytes += storedBytesOf(after) - storedBytesOf(before);
  }
  return {
    get(key) {
      read(bytesOf(table.peek(key)));
      return table.get(key);
    },
    async query(pk, range) {
      const items = await table.query(pk, range);
      read(sum(items.map(bytesOf)));
      return items;
    },
    async search(index, pk, range) {
      const rows = await table.search(index, pk, range);
      // An index is read eventually consistently, at half the price.
      read(sum(rows.map((row) => JSON.stringify(row).length + INDEX_OVERHEAD_BYTES)), 0.5);
      return rows;
    },
    async put(item) {
      const before = table.peek(item);
      const isWritten = await table.put(item);
      write(before, item, isWritten);
      return isWritten;
    },
    remove(key) {
      write(table.peek(key), undefined, true);
      return table.remove(key);
    },
  };
}
