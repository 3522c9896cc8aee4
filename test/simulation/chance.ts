import { hash } from 'node:crypto';

/** Random choices that depend only on the seed. */
export class Chance {
  state;
  others = new Map();

  constructor(public seed) {
    this.state = hash('md5', seed, 'buffer').readInt32BE();
  }

  /** Draws of their own, so that one more read somewhere in Tenure does not change all the faults that follow it. */
  of(purpose) {
    if (!this.others.has(purpose)) this.others.set(purpose, new Chance(`${this.seed} ${purpose}`));
    return this.others.get(purpose);
  }

  /** From 0 up to 1, by SplitMix32. */
  fraction() {
    let bits = (this.state = (this.state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  }

  happens(probability) {
    return probability > 0 && this.fraction() < probability;
  }

  between(least, most) {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  /** A key of `table`, as often as its entry's `weight` says. */
  weighted(table) {
    return this.pick(Object.entries(table).flatMap(([key, { weight = 1 }]) => Array(weight).fill(key)));
  }
}
