// A deployment overwrites whatever has a name that it declares, so this is settled before it is sent.
import * as z from 'zod';
import { type Observation, resourcesIn } from '../../../model/observation.ts';
import { invalidInput } from '../../../model/problem.ts';
import { listOf } from '../../../model/wording.ts';
import type { Subject } from '../../lifecycle/ports/adapter.ts';
import type { ArmApi } from './api.ts';
import { orDenial, type Reading } from './errors.ts';
import { isPartOf, nameOf, typeOf, types } from './ids.ts';
import { RESOURCES_VERSION } from './versions.ts';
import { AnyResource, Id, optional } from './wire.ts';

/** What is there, and is the deployment's beyond doubt. */
export function ownedIn(seen: Observation, { inventory }: Subject): string[] {
  const doubted = new Set(
    inventory
      .filter(({ ownershipUnknownReason }) => ownershipUnknownReason)
      .map(({ platformId }) => platformId),
  );
  return resourcesIn(seen)
    .map(({ platformId }) => platformId)
    .filter((id) => !doubted.has(id));
}

async function listedIn(api: ArmApi, group: string): Promise<string[]> {
  const listed = await api.list(`${group}/resources`, RESOURCES_VERSION, z.object({ id: optional(Id) }));
  return listed?.flatMap(({ id }) => id ?? []) ?? [];
}

/** Which of these are in the group now. The list can lag, so each that it names is read too. */
export async function existingAmong(api: ArmApi, group: string, ids: string[]): Promise<string[]> {
  const candidates = (await listedIn(api, group)).filter((id) => ids.includes(id));
  const found = await Promise.all(candidates.map((id) => api.get(id, AnyResource)));
  return candidates.filter((_, index) => found[index]);
}

/** A what-if can call something new that is there, and no list has a subnet. So each is asked for by its id. */
export async function askAfter(
  api: ArmApi,
  ids: string[],
): Promise<{ existing: string[]; unreadable: string[] }> {
  const answers = await Promise.all(ids.map((id) => readUnlessClosed(api, id)));
  return {
    existing: ids.filter((_, index) => answers[index]?.found),
    unreadable: ids.filter((_, index) => answers[index]?.unreadable),
  };
}

/** A machine or a disk that may be someone else's is never written over unseen. */
async function readUnlessClosed(api: ArmApi, id: string): Promise<Reading<AnyResource>> {
  const isEssential = typeOf(id) === types.machine || typeOf(id) === types.disk;
  return isEssential ? { found: await api.get(id, AnyResource) } : orDenial(api.get(id, AnyResource));
}

/** Answers with those of `existing` that are borrowed, and refuses any other that is not ours. */
export function checkOverwrites(existing: string[], owned: string[], borrow: string[]): string[] {
  const isWithin = (id: string, wholes: string[]) =>
    wholes.some((whole) => id === whole || isPartOf(id, whole));
  const allowed = new Set(borrow.map((entry) => entry.toLowerCase()));
  const theirs = existing.filter((id) => !isWithin(id, owned));
  const borrowed = theirs.filter((id) => allowed.has(id) || allowed.has(nameOf(id)));
  const refused = theirs.filter((id) => !isWithin(id, borrowed));
  if (refused.length === 0) return theirs;
  throw invalidInput({
    path: 'template.borrow',
    message:
      `The template would overwrite ${listOf(refused, 5)}, which this deployment did not make. Choose another name, ` +
      'or list it under borrow: Azure then resets it to what the template says, and Tenure never deletes it.',
  });
}
