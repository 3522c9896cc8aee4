// Gives each secret and each name a stand-in, and puts it wherever the original turns up.

/** Anything shorter would be found in ordinary words and numbers. */
const SHORTEST_SECRET = 4;
const SHORTEST_NAME = 2;
/** A shorter line of a script is too much like ordinary words. */
const SHORTEST_LINE = 12;
/** Anything shorter is replaced only where it stands as a word of its own. */
const UNMISTAKABLE = 6;

const isPartOfWord = (character = '') => /[\p{L}\p{N}]/u.test(character);

export class StandIns {
  private readonly words = new Map<string, string>();
  private readonly secrets = new Map<string, string>();
  /** What to put for each original in lower case. */
  private readonly replacements = new Map<string, string>();
  /** The first 2, 4, 8… characters of each original. Its length is under the longest, so that few are ever tried. */
  private readonly lengths = new Map<string, Set<number>>();

  /** Word by word, so that `web-1` and `web-nic` can still be seen to belong together. */
  forWords(text: string): string {
    return text.replaceAll(/[\p{L}\p{N}]+/gu, (word) =>
      /^(\d{1,3}|(anon|removed)\d+)$/.test(word) ? word : numbered(this.words, word.toLowerCase(), 'anon'),
    );
  }

  /** Whole, so that nothing of its form is left. A value that is also a name keeps that stand-in. */
  forSecret(secret: string): string {
    return this.replacements.get(lower(secret)) ?? numbered(this.secrets, secret, 'removed');
  }

  addName(name: string): void {
    if (name.length < SHORTEST_NAME || !/\p{L}/u.test(name)) return;
    const standIn = this.forWords(name);
    this.add(inAddress(name), inAddress(standIn));
    this.add(name, standIn);
  }

  /** Add the names first. A platform may quote a secret inside JSON, a page or an address, or quote one line of it. */
  addSecret(secret: string): void {
    if (secret.length < SHORTEST_SECRET) return;
    const standIn = this.forSecret(secret);
    const lines = secret.split(/[\r\n]/).map((line) => line.trim());
    const forms = [secret, JSON.stringify(secret).slice(1, -1), inPage(secret), inAddress(secret)];
    for (const form of [...forms, ...lines.filter((line) => line.length >= SHORTEST_LINE)])
      if (!this.replacements.has(lower(form))) this.add(form, standIn);
  }

  /** One pass, however many originals there are. The longest that fits a place wins. */
  replaceIn(text: string): string {
    const lowered = lower(text);
    let [result, copied] = ['', 0];
    for (let at = 0; at < text.length; at++) {
      const length = this.lengthsAt(lowered, at).find((each) => isDistinct(text, at, each));
      if (length === undefined) continue;
      result += text.slice(copied, at) + (this.replacements.get(lowered.slice(at, at + length)) ?? '');
      copied = at + length;
      at = copied - 1;
    }
    return result + text.slice(copied);
  }

  /** Of the originals that stand at this place, the longest first. */
  private lengthsAt(lowered: string, at: number): number[] {
    const found: number[] = [];
    for (let size = SHORTEST_NAME; at + size <= lowered.length; size *= 2) {
      const lengths = this.lengths.get(lowered.slice(at, at + size));
      if (!lengths) break;
      for (const length of lengths)
        if (at + length <= lowered.length && this.replacements.has(lowered.slice(at, at + length)))
          found.push(length);
    }
    return found.sort((a, b) => b - a);
  }

  private add(original: string, standIn: string): void {
    const key = lower(original);
    this.replacements.set(key, standIn);
    for (let size = SHORTEST_NAME; size <= key.length; size *= 2) {
      const start = key.slice(0, size);
      const lengths = this.lengths.get(start) ?? new Set();
      this.lengths.set(start, size * 2 > key.length ? lengths.add(key.length) : lengths);
    }
  }
}

/** The one letter that grows in lower case is left alone, so that places in both texts agree. */
const lower = (text: string) => text.replaceAll(/[^İ]+/g, (part) => part.toLowerCase());

/** By way of bytes, since half of a surrogate pair cannot be encoded. */
const inAddress = (text: string) => encodeURIComponent(Buffer.from(text).toString());

const inPage = (text: string) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;');

function isDistinct(text: string, at: number, length: number): boolean {
  const followsEscape = /%[\dA-F]{2}$/.test(text.slice(Math.max(0, at - 3), at));
  return (
    length >= UNMISTAKABLE ||
    ((followsEscape || !isPartOfWord(text[at - 1])) && !isPartOfWord(text[at + length]))
  );
}

function numbered(known: Map<string, string>, original: string, prefix: string): string {
  const standIn = known.get(original) ?? `${prefix}${known.size + 1}`;
  known.set(original, standIn);
  return standIn;
}
