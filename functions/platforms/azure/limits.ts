// Refuses at admission a change that Azure would refuse only after a machine was stopped or a disk was made.
import type { Request } from '../../../model/actions.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import type { MachineSpec } from '../../../model/spec.ts';
import { type Preview, TryLater } from '../../lifecycle/ports/adapter.ts';
import { type Need, type NeedOf, ofKind, resizeKey } from '../../rules/goals/change.ts';
import { outgrowsItsPlace } from '../../rules/goals/disks.ts';
import { machinesOrOnly } from '../../rules/goals/select.ts';
import type { ArmApi } from './api.ts';
import { LARGEST_DISK_GB } from './disks.ts';
import { ignoreDenial } from './errors.ts';
import { sizeToTake, whyDiskIsUnfit, whyTooManyDisks } from './fit.ts';
import { named } from './sizes.ts';
import { sizesIn, type VmSize } from './skus.ts';
import { blobsOf, ManagedDisk, managedDisksOf, sizeNameOf, type Vm } from './vm.ts';

const arrivals: Need['kind'][] = ['add-disk', 'take-disk', 'attach-disk'];
const limited: Need['kind'][] = [...arrivals, 'resize', 'snapshot'];

const machineIdOf = (need: Need) => ('machine' in need ? need.machine?.platformId : undefined);

function refuse(why: string | undefined): void {
  if (why) throw new Refusal('not-on-offer', why);
}

export function checkCanGrow({ machine, disk, sizeGb }: NeedOf<'grow-disk'>): void {
  if (disk.adapterState?.isOnOthers)
    refuse(`${disk.name} is shared, and cannot grow while other machines have it. Detach it from those.`);
  if (machine?.staysAllocated && (disk.growsOffline ?? outgrowsItsPlace(disk, sizeGb)))
    refuse(
      `To grow ${disk.name}, ${machine.name} would have to be deallocated, which its ephemeral disk rules out.`,
    );
}

function checkNewDisk(sizeGb: number, path: string): void {
  if (sizeGb > LARGEST_DISK_GB)
    throw invalidInput({ path, message: `A new disk can have at most ${LARGEST_DISK_GB} GB.` });
}

/** What a spec shows by itself. The size, zone and disks that its template gives are known only once it has run. */
export function checkDisksOf(
  { name, disks = [] }: MachineSpec,
  size: VmSize | undefined,
  path: string,
): void {
  disks.forEach(({ id, sizeGb = 0 }, index) => {
    if (!id) checkNewDisk(sizeGb, `${path}.disks[${index}].sizeGb`);
  });
  const message = size && whyTooManyDisks({ name }, size, disks.length);
  if (message) throw invalidInput({ path: `${path}.disks`, message });
}

export async function checkLimits(api: ArmApi, request: Request, preview: Preview): Promise<void> {
  if (request.action === 'add-disk') checkNewDisk(request.sizeGb, 'sizeGb');
  // What is ahead of it in the queue may remove any other obstacle.
  if (!preview.isCertain) return;
  const needs = needsOf(request, preview);
  const asked = preview.changes.length > 0 ? preview.changes : needs;
  ofKind(asked, 'grow-disk').forEach(checkCanGrow);

  const ids = new Set(asked.flatMap((need) => (limited.includes(need.kind) && machineIdOf(need)) || []));
  const checks = [...ids].map(async (id) => {
    const vm = await api.machine(id);
    if (vm)
      await checkMachine(
        api,
        vm,
        needs.filter((need) => machineIdOf(need) === id),
      );
  });
  // The operation can wait for Azure to answer, and says so if it is denied something that it needs.
  await Promise.all(checks).catch((error: unknown) => error instanceof TryLater || ignoreDenial(error));
}

/** A named size comes to a change only once it has been looked up, which is part of this same check. */
function needsOf(request: Request, { needs, changes, seen }: Preview): Need[] {
  if (!needs || changes.length > 0 || request.action !== 'resize' || !request.size) return needs ?? [];
  const to = { name: request.size };
  return machinesOrOnly(request.machines, seen.machines).map((machine) => ({
    ...{ kind: 'resize', key: resizeKey(machine.name), machine, to },
    ...{ live: false, restarts: machine.power !== 'off' },
  }));
}

/** One file can detach disks, resize, and add disks, in that order. */
async function checkMachine(api: ArmApi, vm: Vm, needs: Need[]): Promise<void> {
  const coming = needs.filter(({ kind }) => arrivals.includes(kind));
  if (blobsOf(vm).length > 0 && coming.length + ofKind(needs, 'snapshot').length > 0)
    refuse(
      `${vm.name} has unmanaged disks, which Tenure neither adds to nor snapshots. Convert them to managed disks.`,
    );

  const detached = ofKind(needs, 'detach-disk').map(({ disk }) => disk.platformId);
  const [resize] = ofKind(needs, 'resize');
  const resized = resize && (await sizeToTake(api, vm, resize.to, { isStopped: !resize.restarts, detached }));
  if (coming.length === 0) return;

  const size = resized?.size ?? named(sizeNameOf(vm) ?? '', await sizesIn(api, vm.location));
  const staying = managedDisksOf(vm).filter(({ id, boot }) => !boot && !detached.includes(id));
  if (size) refuse(whyTooManyDisks(vm, size, staying.length + coming.length));
  for (const { disk } of ofKind(needs, 'take-disk')) {
    const found = await api.get(disk.platformId, ManagedDisk);
    if (found) refuse(whyDiskIsUnfit(vm, size, disk.name, found));
  }
}
