import type { RequestTo } from '../../../model/actions.ts';
import type { Disk, Machine } from '../../../model/observation.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import type { DiskSpec } from '../../../model/spec.ts';
import { type Change, type LocalChange, deletionKey, type Phase } from './change.ts';
import { pickDisks } from './select.ts';
import { restartNeedsConsent } from './power.ts';
import { isOwnWork, itemFor, sameName, type GoalContext } from './context.ts';
import { diskSizeText } from '../../../model/wording.ts';

const attachmentKey = ({ platformId }: Disk) => `attach ${platformId}`;
const growthKey = ({ platformId }: Disk) => `grow ${platformId}`;

/** The keys of the changes that a loose disk can still undergo. */
export const keysOfChangesTo = (disk: Disk) => [attachmentKey(disk), growthKey(disk), deletionKey(disk)];

export function attaching(machine: Machine, disk: Disk): Change {
  return { kind: 'attach-disk', key: attachmentKey(disk), machine, disk };
}

export function detaching(machine: Machine, disk: Disk): Change {
  return { kind: 'detach-disk', key: `detach ${disk.platformId}`, machine, disk };
}

export function handingOver(disk: Disk): LocalChange {
  return { kind: 'hand-over', key: `keep ${disk.platformId}`, disk };
}

export function deleting(disk: Disk, machine?: Machine): Change {
  return { kind: 'delete-disk', key: deletionKey(disk), disk, machine };
}

export interface DiskRequestOnMachine {
  machine: Machine;
  disk: DiskSpec;
  path: string;
}

/** Puts disks on machines: blank ones, and kept ones. */
export function providingDisks(requests: DiskRequestOnMachine[], context: GoalContext): Phase[] {
  const needs = requests.flatMap(
    (asked) => (asked.disk.id ? keptDiskNeed(asked, context) : blankDiskNeed(asked, context)) ?? [],
  );
  return [
    needs.filter((need) => need.kind === 'take-disk'),
    needs.filter((need) => need.kind !== 'take-disk') as Change[],
  ];
}

/** A retry must not make a second disk because someone has taken the first one elsewhere in the meantime. */
export function checkOwnDisksHaveStayed({ inventory, removed, rootOperationId }: GoalContext): void {
  const moved = [...inventory, ...removed].find(
    (item) =>
      item.returnedAfter === rootOperationId || (item.rootOperationId === rootOperationId && item.handedOver),
  );
  if (!moved) return;
  const detail = `An earlier try made the disk ${moved.name}, which has been detached since. Use that one, or make a new request.`;
  throw new Refusal('wrong-state', detail);
}

function nameIsTaken(
  { machine, path }: DiskRequestOnMachine,
  { name, sizeGb }: Disk,
  what = `of ${diskSizeText(sizeGb)}`,
): Refusal {
  return invalidInput({
    path,
    message: `${machine.name} already has a disk "${name}" ${what}. Choose another name.`,
  });
}

function blankDiskNeed(asked: DiskRequestOnMachine, context: GoalContext): Change | undefined {
  const {
    machine,
    disk: { name, sizeGb = 0, keep = false, constraints, properties },
  } = asked;
  const present = machine.disks.find((disk) => sameName(disk.name, name));
  // An independent disk is made first, and attached by a second call.
  const made = context.latest.looseDisks.find(
    (disk) => sameName(disk.name, name) && isMeantFor(machine, disk, context),
  );
  const namesake = present ?? made;
  if (!namesake)
    return {
      kind: 'add-disk',
      key: `add-disk ${machine.platformId} ${name}`,
      machine,
      name,
      sizeGb,
      keep,
      constraints,
      properties,
    };
  if (namesake === made && made.broken) return deleting(made);

  if (namesake.foreign) throw nameIsTaken(asked, namesake, 'that someone else attached');
  const isSizeToCome = namesake.sizeGb === 0 && isOwnWork(context, namesake);
  if (namesake.sizeGb !== sizeGb && !isSizeToCome) throw nameIsTaken(asked, namesake);
  if (keep && !namesake.keep) throw nameIsTaken(asked, namesake, 'that is not marked keep');
  return present ? undefined : attaching(machine, namesake);
}

/** It was made for this machine, or for one that this machine has replaced. */
function isMeantFor({ name, platformId }: Machine, disk: Disk, context: GoalContext): boolean {
  const madeFor = itemFor(context, disk)?.machineId ?? '';
  if (madeFor === platformId) return true;
  const wasItsNamesake = sameName(context.items.get(madeFor)?.name ?? '', name);
  const hasGone = !context.latest.machines.some((machine) => machine.platformId === madeFor);
  return hasGone && (wasItsNamesake || isOwnWork(context, disk));
}

function keptDiskNeed(asked: DiskRequestOnMachine, context: GoalContext): Change | LocalChange | undefined {
  const {
    machine,
    disk: { id = '', name, keep = true },
  } = asked;
  const kept = context.keptDisks?.[id];
  if (!kept) throw new Error(`The kept disk ${id} was not looked up.`);
  const isIt = ({ platformId }: Disk) => platformId === kept.platformId;
  if (machine.disks.some((disk) => isIt(disk) && !disk.foreign)) return undefined;

  const namesake = machine.disks.find((disk) => sameName(disk.name, name) && !isIt(disk));
  if (namesake) throw nameIsTaken(asked, namesake);
  const item = itemFor(context, kept);
  if (!item || item.handedOver)
    return { kind: 'take-disk', key: `take ${kept.id}`, disk: kept, name, keep, machine };

  const loose = context.latest.looseDisks.find(isIt);
  if (loose && !loose.inUseElsewhere) return attaching(machine, loose);
  const isInUse = loose ?? context.latest.machines.find(({ disks }) => disks.some(isIt));
  if (isInUse)
    throw new Refusal('disk-taken', `The disk ${kept.name} (${id}) is attached to another machine.`);
  throw new Refusal('missing', `The kept disk ${kept.name} (${id}) was deleted on the platform.`);
}

type DiskRequest = RequestTo<'grow-disk' | 'detach-disk' | 'remove-disk'>;

/** The disks that a request named when it began, as and where they are now. `disk` is unset for one that has gone. */
function namedDisks(
  request: DiskRequest,
  context: GoalContext,
): { name: string; disk?: Disk; machine?: Machine; home?: Machine; keptAs?: string }[] {
  const { latest } = context;
  return pickDisks(request.disk, request.machines, context).map(
    ({ name, platformId, machineId, handedOver }) => {
      const keptAs = handedOver ?? itemFor(context, { platformId })?.handedOver;
      const isIt = (disk: Disk) => disk.platformId === platformId;
      const machine = latest.machines.find(({ disks }) => disks.some(isIt));
      const home = latest.machines.find((candidate) => candidate.platformId === machineId);
      return { name, disk: (machine?.disks ?? latest.looseDisks).find(isIt), machine, home, keptAs };
    },
  );
}

function refuseDisk({ name }: Disk, why: string): Refusal {
  return invalidInput({ path: 'disk', message: `"${name}" ${why}` });
}

const notOurs = 'was attached by someone else, so Tenure only detaches it.';

/** Whether it has to come off its machine to reach this size, though it can grow in place below that. */
export function outgrowsItsPlace({ growsLiveToGb = Infinity }: Disk, sizeGb: number): boolean {
  return sizeGb > growsLiveToGb;
}

function checkCanGrow(disk: Disk, sizeGb: number): void {
  const { name, ephemeral, largestGb = Infinity } = disk;
  if (ephemeral) throw refuseDisk(disk, 'is ephemeral, and keeps the size that it was made with.');
  if (sizeGb > largestGb)
    throw invalidInput({ path: 'sizeGb', message: `"${name}" can have at most ${largestGb} GB.` });
}

export function growingDisks(request: RequestTo<'grow-disk'>, context: GoalContext): Change[] {
  const { sizeGb, allowRestart } = request;
  return namedDisks(request, context).flatMap(({ name, disk, machine }): Change[] => {
    if (!disk) throw new Refusal('missing', `The disk ${name} is not on the deployment any more.`);
    if (disk.foreign) throw refuseDisk(disk, notOurs);
    if (disk.sizeGb > sizeGb) {
      throw invalidInput({
        path: 'sizeGb',
        message: `"${name}" has ${disk.sizeGb} GB, and a disk cannot shrink. Give more than that.`,
      });
    }
    if (disk.sizeGb === sizeGb) return [];
    checkCanGrow(disk, sizeGb);
    const needsStop = !!disk.growsOffline || outgrowsItsPlace(disk, sizeGb);
    const restarts = needsStop && !!machine && machine.power !== 'off';
    if (restarts && machine.power === 'suspended') {
      throw new Refusal(
        'not-on-offer',
        `${machine.name} is suspended, and would have to be stopped. It can be powered on.`,
      );
    }
    if (restarts && !allowRestart) throw restartNeedsConsent(machine, `grow "${name}"`);
    return [{ kind: 'grow-disk', key: growthKey(disk), machine, disk, sizeGb, restarts }];
  });
}

/** Attaches again what had to be detached to grow. */
export function disksAsTheyWere(request: RequestTo<'grow-disk'>, context: GoalContext): Change[] {
  const before = context.first.machines.flatMap(({ disks }) => disks);
  return namedDisks(request, context).flatMap(({ disk, machine, home }) => {
    if (!disk || machine || !home || disk.inUseElsewhere) return [];
    // As it was seen on the machine, so that the adapter can give it the same place.
    const was = before.find(({ platformId }) => platformId === disk.platformId) ?? disk;
    return disk.growsOffline || outgrowsItsPlace(was, request.sizeGb) ? [attaching(home, was)] : [];
  });
}

export function detachingDisks(request: RequestTo<'detach-disk'>, context: GoalContext): Phase[] {
  const wasForeign = (name: string) =>
    context.first.machines.some(({ disks }) => disks.some((disk) => disk.foreign && disk.name === name));
  const disks = namedDisks(request, context).flatMap(({ name, disk, machine, keptAs }) => {
    if (disk?.boot) throw refuseDisk(disk, 'is a boot disk, which cannot be detached.');
    if (disk && !disk.independent) throw cannotOutliveMachine(disk);
    if (disk) return [{ disk, machine }];
    if (keptAs !== undefined || wasForeign(name)) return [];
    throw new Refusal('missing', `The disk ${name} was deleted on the platform.`);
  });
  return [
    disks.flatMap(({ disk, machine }) => (machine ? [detaching(machine, disk)] : [])),
    disks.filter(({ disk }) => !disk.foreign).map(({ disk }) => handingOver(disk)),
  ];
}

export function cannotOutliveMachine({ name }: Disk): Refusal {
  const advice = 'Add a disk with keep, and copy the data to it.';
  return new Refusal(
    'unsupported',
    `"${name}" is part of its machine, so it cannot be detached or kept. ${advice}`,
  );
}

/** A disk would look deleted although it is there. */
function checkCanBeToldApart({ disk, machines }: RequestTo<'remove-disk'>, context: GoalContext): void {
  const { first, latest, carriedOut } = context;
  const meant = pickDisks(disk, machines, context).filter((each) => !carriedOut.has(deletionKey(each)));
  const unsure = [...first.machines, ...latest.machines].find(
    ({ platformId, disksInDoubt }) => disksInDoubt && meant.some(({ machineId }) => machineId === platformId),
  );
  if (!unsure) return;
  throw new Refusal(
    'not-on-offer',
    `The disks of ${unsure.name} cannot be told apart now. It may be suspended, or held by a change that failed.`,
  );
}

export function removingDisks(request: RequestTo<'remove-disk'>, context: GoalContext): Phase[] {
  checkCanBeToldApart(request, context);
  const disks = namedDisks(request, context).flatMap(({ disk, machine, keptAs }) => {
    if (!disk && keptAs)
      throw new Refusal('wrong-state', 'That disk was detached, and is kept.', {
        remedy: { kind: 'delete-kept-disk', params: { id: keptAs } },
      });
    if (disk?.boot) throw refuseDisk(disk, 'is a boot disk. Remove its machine instead.');
    if (disk?.foreign) throw refuseDisk(disk, notOurs);
    if (disk?.inUseElsewhere)
      throw new Refusal('disk-taken', `The disk ${disk.name} is attached to another machine.`);
    return disk ? [{ disk, machine }] : [];
  });
  return [
    disks.flatMap(({ disk, machine }) => (machine && disk.independent ? [detaching(machine, disk)] : [])),
    disks.map(({ disk, machine }) => deleting(disk, machine)),
  ];
}
