// Keeps secure values out of messages, since a platform may quote our inputs back.
import { escape } from 'node:querystring';
import type { OperationPayload } from '../../../model/records/payload.ts';
import type { Inputs } from '../../../model/fields.ts';

/** Secrets can overlap, so all are found before any is struck. A platform may quote one inside JSON or an address. */
export function withoutSecrets(text: string, { secrets }: Pick<OperationPayload, 'secrets'>): string {
  const spellings = secrets
    .filter(Boolean)
    .flatMap((secret) => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      escape(Buffer.from(secret).toString()),
    ]);
  const isSecret = new Uint8Array(text.length);
  for (const spelling of new Set(spellings))
    for (let at = text.indexOf(spelling); at !== -1; at = text.indexOf(spelling, at + 1))
      isSecret.fill(1, at, at + spelling.length);
  return text.replaceAll(/[^]/g, (letter, at: number) =>
    !isSecret[at] ? letter : isSecret[at - 1] ? '' : '(secret)',
  );
}

/** For a message. A value inside a longer word or a path stays: there it is part of something's name. */
export function withoutValues(text: string, payload: OperationPayload): string {
  const longestFirst = Object.entries(payload.masked ?? {}).sort(([, a], [, b]) => b.length - a.length);
  return longestFirst.reduce(
    (rest, [label, value]) =>
      rest.split(value).reduce((before, after) => {
        const isInName = /[\w/-]/.test(before.slice(-1)) || /^[\w-]/.test(after);
        return before + (isInName ? value : `(${label})`) + after;
      }),
    withoutSecrets(text, payload),
  );
}

/** Leaves out every input that holds a secure value, which may be a text, or a whole list or object as JSON. */
export function withoutSecretInputs(inputs: Inputs, secrets: string[]): Inputs {
  const spellings = secrets
    .filter(Boolean)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)]);
  function holdsSecret(value: unknown): boolean {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return spellings.some((spelling) => text.includes(spelling));
  }
  return Object.fromEntries(Object.entries(inputs).filter(([, value]) => !holdsSecret(value)));
}
