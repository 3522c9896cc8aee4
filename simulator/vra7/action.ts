import type { Json, Resource } from './records.ts';
import type { Vra } from './state.ts';
import type { Work } from './work.ts';

/** One day-2 action, on a machine or on a deployment. */
export interface Action<Target extends Resource = Resource> {
  name: string;
  binding: string;
  /** Whether the target's state allows it. Left out, every state does. */
  fits?(target: Target, vra: Vra): boolean;
  /** The `data` of its template. Left out, it has no form. */
  form?(target: Target, vra: Vra): Json;
  /** Reads the filled form, and may refuse it. */
  work(target: Target, vra: Vra, data: Json): Omit<Work, 'kind'>;
}

export const MACHINE = 'Infrastructure.Machine.Action.';
export const VIRTUAL = 'Infrastructure.Virtual.Action.';
export const DEPLOYMENT = 'composition.resource.action.deployment.';
