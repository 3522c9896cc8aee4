import type { Machine } from '../../../model/observation.ts';
import type { Size } from '../../../model/records/payload.ts';
import { NeedsConsent, Refusal } from '../../../model/problem.ts';
import type { SizeSpec } from '../../../model/spec.ts';
import { type Change, resizeKey } from './change.ts';
import { restartNeedsConsent } from './power.ts';
import { sameName, type GoalContext } from './context.ts';

interface Consents {
  allowRestart?: boolean;
  allowDataLoss?: boolean;
}

export const everyConsent: Consents = { allowRestart: true, allowDataLoss: true };

const fields = ['cpus', 'memoryMb'] as const;

export function differingFields(machine: Machine, size: Size) {
  return fields.filter((field) => size[field] !== undefined && size[field] !== machine[field]);
}

function isOtherSize({ openSize, size = openSize }: Machine, { name }: Size): boolean {
  return size !== undefined && name !== undefined && !sameName(size, name);
}

export function resizeChanges(
  machine: Machine,
  asked: SizeSpec,
  { allowRestart = false, allowDataLoss = false }: Consents,
  context: GoalContext,
): Change[] {
  const to = (asked.size ? context.sizes?.[asked.size] : undefined) ?? {
    cpus: asked.cpus,
    memoryMb: asked.memoryMb,
  };
  const key = resizeKey(machine.name);
  const differing = differingFields(machine, to);
  // Where a platform does not show a size, the finished task is all the proof there is.
  const takenOnTrust =
    context.carriedOut.has(key) && differing.every((field) => machine[field] === undefined);
  if ((differing.length === 0 || takenOnTrust) && !isOtherSize(machine, to)) return [];

  const { name, power, growsLive } = machine;
  if (power === 'suspended')
    throw new Refusal('not-on-offer', `${name} is suspended, so it cannot be resized. It can be powered on.`);
  if (!allowDataLoss && machine.disks.some(({ ephemeral }) => ephemeral))
    throw new NeedsConsent(`${name} has an ephemeral disk, and a resize wipes it.`, 'allowDataLoss');
  if (power === 'off') return [{ kind: 'resize', key, machine, to, live: false, restarts: false }];

  const live =
    differing.length > 0 &&
    differing.every((field) => growsLive?.[field] && (to[field] ?? 0) > (machine[field] ?? 0));
  if (!live && !allowRestart) throw restartNeedsConsent(machine, 'be resized');
  // A named size can bring more than its numbers, such as cores to a socket.
  const isCertain = live && growsLive?.certain && to.name === undefined;
  return [{ kind: 'resize', key, machine, to, live, restarts: allowRestart && !isCertain }];
}
