// A kept disk has a record of its own. Whoever writes that record first wins the disk.
import type { Request } from '../../../model/actions.ts';
import type { DeploymentRecord, DiskTransfer } from '../../../model/records/deployment.ts';
import { invalidFields, invalidInput, Refusal } from '../../../model/problem.ts';
import { KeptDisk } from '../../../model/records/inventory.ts';
import { definitionOf } from '../../actions/index.ts';
import { isOpen } from '../../rules/operations/calls.ts';
import { supersede } from '../../rules/operations/conclude.ts';
import {
  afterTransfer,
  inCustodySince,
  keptDiskId,
  keptDiskRecordName,
  withTaker,
} from '../../rules/inventory/custody.ts';
import { addressOf } from '../../rules/inventory/installation.ts';
import { revised } from '../../rules/revise.ts';
import { may } from '../../rules/teams/rights.ts';
import { collectEndpointNames, endpointNames, rememberEndpoints } from '../endpoints/names.ts';
import { withRenameFollowed } from '../endpoints/rename.ts';
import { adapterFor, endpointOf, type Services } from '../services.ts';

export async function findKeptDisk(services: Services, id: string): Promise<DeploymentRecord | undefined> {
  const { store, rights } = services;
  const record = /^\w{24}$/.test(id) ? await store.deployments.get(keptDiskRecordName(id)) : undefined;
  return record && may(rights, 'viewer', record.team) ? withRenameFollowed(services, record) : undefined;
}

/** A kept disk's id comes from the name that its endpoint had at the time. */
async function findByPlatformId(
  services: Services,
  taker: DeploymentRecord,
  platformId: string,
): Promise<DeploymentRecord | undefined> {
  await collectEndpointNames(services);
  const names = await endpointNames(services, taker.platform);
  const found = await Promise.all(names.map((name) => findKeptDisk(services, keptDiskId(name, platformId))));
  const rank = ({ endpoint, gone }: DeploymentRecord) =>
    2 * Number(gone !== undefined) + Number(endpoint !== taker.endpoint);
  return found.filter((record) => record !== undefined).sort((a, b) => rank(a) - rank(b))[0];
}

/** Otherwise a disk that is on another installation would be taken in, and then be taken for gone. */
async function checkIsOnItsEndpoint(services: Services, disk: DeploymentRecord): Promise<void> {
  if (disk.installation?.address !== addressOf(endpointOf(services, disk)))
    await adapterFor(services, disk).observe();
}

/** The kept disks that a request names, by their ids or their platform ids. */
export async function lookUpKeptDisks(
  services: Services,
  taker: DeploymentRecord,
  request: Request,
): Promise<Record<string, KeptDisk>> {
  const found: Record<string, KeptDisk> = {};
  for (const { id, path, sizeGb } of definitionOf(request.action).keptDisksNamed?.(request) ?? []) {
    const record = (await findKeptDisk(services, id)) ?? (await findByPlatformId(services, taker, id));
    const disk = record?.keptDisk;
    if (!disk || record.gone === 'destroyed')
      throw invalidFields([{ path, message: `There is no kept disk "${id}".` }], {
        kind: 'list-kept-disks',
        params: {},
      });
    if (record.team !== taker.team && !record.gone)
      throw invalidInput({
        path,
        message: `That disk belongs to the team ${record.team}, and only its deployments can have it.`,
      });
    if (record.endpoint !== taker.endpoint || record.placement !== taker.placement) {
      throw invalidInput({
        path,
        message: `That disk is in ${record.placement} on ${record.endpoint}, and can be attached only there.`,
      });
    }
    if (sizeGb && sizeGb !== disk.sizeGb)
      throw invalidInput({ path, message: `That disk has ${disk.sizeGb} GB. Leave its size out.` });
    if (Object.values(found).some((other) => other.id === disk.id))
      throw invalidInput({ path, message: 'That disk is listed twice.' });
    const isOursAlready = taker.observed.inventory.some(
      ({ platformId, handedOver }) => platformId === disk.platformId && !handedOver,
    );
    if (!isOursAlready) await checkAvailable(services, record);
    if (!isOursAlready) await checkIsOnItsEndpoint(services, record);
    if (!isOursAlready && !taker.desired.protected) await checkSourceIsNotProtected(services, record);
    found[id] = KeptDisk.parse(disk);
  }
  return found;
}

/** Otherwise detaching a disk and then deleting it, or moving it to where it can be deleted, would be a way round protection. */
export async function checkSourceIsNotProtected(
  { store }: Services,
  { keptDisk, team }: DeploymentRecord,
): Promise<void> {
  const source = keptDisk && (await store.deployments.get(keptDisk.deployment));
  if (!source?.desired.protected || source.gone || source.team !== team) return;
  throw new Refusal('protected', `The disk came from ${source.name}, which is protected.`, {
    remedy: { kind: 'unprotect', params: { deployment: source.name } },
  });
}

async function checkAvailable(
  services: Services,
  record: DeploymentRecord,
  forOperation?: string,
): Promise<void> {
  const { name, id, takenBy } = record.keptDisk ?? {};
  const refuse = (why: string) => new Refusal('disk-taken', `The disk ${name ?? ''} (${id ?? ''}) ${why}.`);
  if (record.gone) throw refuse(record.gone === 'destroyed' ? 'was deleted' : 'has gone to a deployment');
  if (record.work.queue.length > 0) throw refuse('is being deleted');
  if (record.work.calls.some(isOpen)) throw refuse('may be being deleted, by a call whose end was not seen');
  if (takenBy && takenBy !== forOperation && !(await holdHasLapsed(services, takenBy))) {
    throw refuse(`is being attached by operation ${takenBy}`);
  }
}

/** Had the operation taken the disk in, that would have been settled before its outcome was filed. */
async function holdHasLapsed({ store }: Services, operationId: string): Promise<boolean> {
  return (await store.operations.get(operationId))?.outcome !== undefined;
}

/** Of two operations that want one disk, this lets one through. */
export async function winKeptDisk(services: Services, id: string, operationId: string): Promise<KeptDisk> {
  const won = await services.store.deployments.update(keptDiskRecordName(id), async (record) => {
    await checkAvailable(services, record, operationId);
    // The record is replaced if the disk is kept again, and a request left on it would then never end.
    const why = `Operation ${operationId} took the disk before this was approved.`;
    return supersede(withTaker(record, operationId), record.work.pending, services.clock.now(), why);
  });
  return KeptDisk.parse(won.keptDisk);
}

export async function dropLapsedHold(services: Services, name: string): Promise<void> {
  await services.store.deployments.update(name, async (record) => {
    const taker = record.keptDisk?.takenBy;
    return taker && (await holdHasLapsed(services, taker)) ? withTaker(record, undefined) : record;
  });
}

/** Makes the records of disks that a deployment has given up, and closes those of disks that it has taken in. */
export async function transferDisks(services: Services, from: DeploymentRecord): Promise<void> {
  const { store } = services;
  const { transfers } = from.outbox;
  if (transfers.length === 0) return;
  await rememberEndpoints(services, [from]);
  for (const transfer of transfers)
    await store.deployments.replace(keptDiskRecordName(transfer.id), (current) =>
      afterTransfer(current, from, transfer),
    );
  const keyOf = (transfer: DiskTransfer) =>
    `${transfer.direction} ${transfer.id} ${inCustodySince(transfer)}`;
  const done = new Set(transfers.map(keyOf));
  await store.deployments.update(from.name, (record) =>
    revised(record, {
      outbox: { transfers: record.outbox.transfers.filter((each) => !done.has(keyOf(each))) },
    }),
  );
}
