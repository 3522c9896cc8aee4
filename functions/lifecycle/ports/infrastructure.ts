// What the life cycle needs from the world. functions/aws provides it; tests may too.
import type { CredentialSource } from '../../../model/address.ts';
import type { Event } from '../../../model/api.ts';
import type { RefreshJob, RolloutTicket, Ticket, Workflow } from '../../../model/workflow.ts';

export interface Clock {
  now(): string;
  sleep(milliseconds: number): Promise<void>;
  /** Where `tenure local` has moved it on purpose. The time up to there is no outage. */
  skippedUntil?: string;
}

export interface Key {
  pk: string;
  sk: string;
}

export type IndexName = 'due' | 'list' | 'history' | 'team';

export interface Item extends Key {
  format: number;
  /** 1 when first written, and one more with each write. */
  version: number;
  /** The record, as JSON. */
  data: string;
  indexes: Partial<Record<IndexName, Key>>;
}

export interface Range {
  limit: number;
  /** Start after this sort key. */
  after?: string;
  descending?: boolean;
}

/** One table, with no transactions and no unconditional writes. */
export interface Table {
  /** Always consistent. */
  get(key: Key): Promise<Item | undefined>;
  /** Writes only over the version before the item's. False if someone else wrote first. */
  put(item: Item): Promise<boolean>;
  remove(key: Key): Promise<void>;
  /** Consistent. Fewer than `limit` items means that there are no more. */
  query(pk: string, range: Range): Promise<Item[]>;
  /** May be stale, so it only names candidates. Sort keys are unique within a partition. */
  search(index: IndexName, pk: string, range: Range): Promise<{ key: Key; sortKey: string }[]>;
}

export type ExecutionStatus = 'running' | 'missing' | 'stopped' | 'ended';

export interface Workflows {
  /** Starting a name that exists does nothing. */
  start(workflow: Workflow, execution: string, ticket: Ticket | RolloutTicket): Promise<void>;
  statusOf(workflow: Workflow, execution: string): Promise<ExecutionStatus>;
}

export interface EventBus {
  /** Answers with the ids of the events that were accepted. */
  publish(events: Event[]): Promise<string[]>;
}

/** Hands work that waits on the outside world to another function, so that it cannot hold up the tick. */
export interface Workers {
  notify(event: Event): Promise<void>;
  refresh(job: RefreshJob): Promise<void>;
}

/** What a text is, and whose. It opens only under the same, so none that is in use may ever be reworded. */
export type EncryptionContext = `${string}#${string}`;

export interface Encryptor {
  encrypt(text: string, context: EncryptionContext): Promise<string>;
  decrypt(encrypted: string, context: EncryptionContext): Promise<string>;
}

/** Reads afresh each time. It is called only to log in, and must then see a rotated password. */
export type ReadCredentials = (source: CredentialSource) => Promise<unknown>;

export interface Log {
  info(message: string, fields: Record<string, unknown>): void;
  error(message: string, fields: Record<string, unknown>): void;
}
