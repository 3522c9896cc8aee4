import type { RequestTo } from '../../../model/actions.ts';
import { nameLike } from '../../../model/import.ts';
import { invalidInput } from '../../../model/problem.ts';
import { keptDiskId, keptDiskRecordName } from '../../rules/inventory/custody.ts';
import { digest } from '../../rules/digest.ts';
import { noSuchEndpoint } from '../admission/new-record.ts';
import { isRequestOf } from '../store/payload.ts';
import { requireOperation } from '../queries/read.ts';
import { findEndpoint, type Services } from '../services.ts';
import { locate } from './discover.ts';
import { alreadyManaged, Owners } from './owners.ts';

/** The record that an import would start, or the operation that has carried out this very request. */
export type Aim = { deployment: string } | { operationId: string };

export async function aimOf(
  services: Services,
  request: RequestTo<'import'>,
  identity?: string[],
): Promise<Aim> {
  const { endpoint, platformId, name } = request;
  if (!findEndpoint(services, endpoint))
    throw invalidInput({ path: 'endpoint', message: noSuchEndpoint(services, endpoint) });
  // Admission answers a repeated key, whatever has become of the object since.
  const sameKey = identity && (await services.store.operations.get(digest(identity)));
  if (sameKey) return { deployment: sameKey.deployment };

  const found = await locate(services, endpoint, platformId);
  const owner = await new Owners(services, endpoint).of(found);
  if (owner) {
    const first = await requireOperation(services, owner.provisionId);
    if (await isRequestOf(services, first, request)) return { operationId: owner.provisionId };
    throw alreadyManaged(found, owner);
  }
  const isDisk = found.kind === 'disk';
  const deployment = isDisk
    ? keptDiskRecordName(keptDiskId(endpoint, found.platformId))
    : (name ?? nameLike(found.name));
  // An import that waits for a slot has its name, and has claimed nothing yet.
  const [waiting] = (await services.store.deployments.get(deployment))?.work.queue ?? [];
  const isRepeat =
    waiting?.action === 'import' &&
    (await isRequestOf(services, await requireOperation(services, waiting.id), request));
  return isRepeat ? { operationId: waiting.id } : { deployment };
}
