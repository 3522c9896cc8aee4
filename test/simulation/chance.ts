import { hash } from 'node:crypto';

/** Random choices that depend only on the seed. */
export class Chance {
  draws = 0;

  constructor(public seed) {}

  /** From 0 up to 1. */
  fraction() {
    return hash('md5', `${this.seed} ${this.draws++}`, 'buffer').readUInt32BE() / 2 ** 32;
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
}
