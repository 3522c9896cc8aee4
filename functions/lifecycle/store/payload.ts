import { escape } from 'node:querystring';
import type { Request } from '../../../model/actions.ts';
import type { Note } from '../../../model/observation.ts';
import type { DeploymentRecord, InventoryItem, OperationRecord } from '../../../model/records.ts';
import { digest } from '../../rules/digest.ts';
import type { Lookups } from '../../rules/goals/context.ts';
import type { Services } from '../services.ts';

/** An item holds 400 KB. */
const LONGEST_PART = 350_000;

/** What an operation is to do. It can hold passwords, so it is stored sealed as a whole. */
export interface OperationPayload {
  request: Request;
  lookups: Lookups;
  findings: Note;
  /** Values to strike from whatever the platform says back. */
  secrets: string[];
  /** Values that messages show only by their label. */
  masked?: Record<string, string>;
  /** The record that a provision or an import starts, if it is not a retry. */
  founding?: DeploymentRecord;
  /** What an import puts on that record, once it has won the claims. */
  takes?: InventoryItem[];
}

/** A payload that is too long for its operation's item is saved first, in parts. */
export async function sealPayload(
  { sealer, store }: Services,
  payload: OperationPayload,
): Promise<OperationRecord['order']> {
  const sealed = await sealer.seal(JSON.stringify(payload));
  if (sealed.length <= LONGEST_PART) return sealed;
  const parts = Array.from({ length: Math.ceil(sealed.length / LONGEST_PART) }, (_, index) => {
    const text = sealed.slice(index * LONGEST_PART, (index + 1) * LONGEST_PART);
    return { id: digest(text), text };
  });
  await Promise.all(parts.map((part) => store.orderParts.write(part, 0)));
  return parts.map(({ id }) => id);
}

export async function openPayload(
  { sealer, store }: Services,
  { order }: OperationRecord,
): Promise<OperationPayload> {
  const textOf = async (id: string) => (await store.orderParts.get(id))?.text;
  const sealed = Array.isArray(order) ? (await Promise.all(order.map(textOf))).join('') : order;
  return JSON.parse(await sealer.open(sealed)) as OperationPayload;
}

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
