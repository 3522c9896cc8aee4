// Completes a request from how its machine is right now.
import type { Size } from '../../../model/records/payload.ts';
import { Refusal } from '../../../model/problem.ts';
import { TryLater } from '../../lifecycle/ports/adapter.ts';
import type { ArmApi } from './api.ts';
import { NAME_TAG } from './disks.ts';
import { ignoreDenial } from './errors.ts';
import { sizeToTake } from './fit.ts';
import { groupOf, idIn, nameOf, typeOf, types } from './ids.ts';
import { deallocation, type MachineRequest, type WriteRequest } from './requests.ts';
import { ManagedDisk, managedDisksOf, statusOf, type Vm } from './vm.ts';
import { isFinal } from './wire.ts';

export async function prepareWrite(
  api: ArmApi,
  request: WriteRequest | MachineRequest,
): Promise<WriteRequest> {
  if (request.kind !== 'write')
    return writeFor(api, request, await readyMachine(api, request.machineId, request.displaces));
  if (request.method === 'DELETE' || typeOf(request.id) !== types.machine) return request;

  const vm = await readyMachine(api, request.id, request.displaces);
  // If its answer is lost, a search would wait for what it was to displace. Sending it again is harmless.
  return isFinal(vm.properties.provisioningState) ? request : { ...request, sign: { is: 'not-looked-for' } };
}

/** Azure lets a new operation displace a running one, which may be someone else's. Nothing displaces a deletion. */
async function readyMachine(api: ArmApi, id: string, displaces = false): Promise<Vm> {
  const vm = await api.machine(id);
  if (!vm) throw new Refusal('missing', `The machine ${nameOf(id)} was deleted on the platform.`);
  const state = vm.properties.provisioningState;
  if (isFinal(state) || (displaces && state !== 'Deleting')) return vm;
  throw new TryLater('busy', `Another operation is running on ${vm.name} (${state ?? ''}).`, 10);
}

async function writeFor(api: ArmApi, request: MachineRequest, vm: Vm): Promise<WriteRequest> {
  const { machineId: id } = request;
  const { location, zones } = vm;
  const making = (type: string, name: string, body: object): WriteRequest => ({
    kind: 'write',
    method: 'PUT',
    id: idIn(groupOf(id), type, `${vm.name.slice(0, 30)}-${name.slice(0, 30)}`),
    body: { location, ...body },
    sign: { is: 'made' },
  });

  switch (request.kind) {
    case 'restart': {
      const before = statusOf(vm, 'ProvisioningState')?.time;
      return { kind: 'write', method: 'POST', id, action: 'restart', sign: { is: 'restarted', before } };
    }
    case 'resize':
      return resizing(api, vm, request.to);
    case 'add-disk': {
      const properties = { creationData: { createOption: 'Empty' }, diskSizeGB: request.sizeGb };
      const sku = await skuLikeBootDisk(api, vm);
      // Zone-redundant storage is in every zone, and Azure refuses to put it in one.
      return making(types.disk, request.name, {
        ...(zones.length > 0 && !/_ZRS$/i.test(sku.name) && { zones }),
        tags: { [NAME_TAG]: request.name },
        sku,
        properties,
      });
    }
    case 'snapshot': {
      const creationData = { createOption: 'Copy', sourceResourceId: request.diskId };
      return making(types.snapshot, request.place, { properties: { creationData, incremental: true } });
    }
    case 'spare':
      return {
        kind: 'write',
        method: 'PATCH',
        id,
        body: { properties: sparing(vm, request.ids) },
        sign: { is: 'not-looked-for' },
      };
  }
}

/** For a size on other hardware, this call deallocates the machine, and the next one resizes it. */
async function resizing(api: ArmApi, vm: Vm, to: Size): Promise<WriteRequest> {
  const { size, needsDeallocating } = await sizeToTake(api, vm, to);
  if (needsDeallocating) return deallocation(vm.id);
  const body = { properties: { hardwareProfile: { vmSize: size.name } } };
  return { kind: 'write', method: 'PATCH', id: vm.id, body, sign: { is: 'size', name: size.name } };
}

/** The machine's size may not take every kind of storage, but it takes this one. */
async function skuLikeBootDisk(api: ArmApi, vm: Vm) {
  const boot = managedDisksOf(vm).find((disk) => disk.boot && !disk.ephemeral);
  return (
    (boot && (await api.get(boot.id, ManagedDisk).catch(ignoreDenial))?.sku) ?? { name: 'StandardSSD_LRS' }
  );
}

/** Data disks need none of this: those that stay are detached before their machine goes. */
function sparing({ properties: { storageProfile, networkProfile } }: Vm, ids: string[]): object {
  const { osDisk } = storageProfile ?? {};
  const networkInterfaces = networkProfile?.networkInterfaces.map((nic) =>
    ids.includes(nic.id ?? '') ? { ...nic, properties: { ...nic.properties, deleteOption: 'Detach' } } : nic,
  );
  return {
    networkProfile: { networkInterfaces },
    ...(ids.includes(osDisk?.managedDisk?.id ?? '') && {
      storageProfile: { osDisk: { ...osDisk, deleteOption: 'Detach' } },
    }),
  };
}
