// An apply or a repair as it is shown, and the limit that this sets on what is then done.
import type { PlannedChange } from '../../../model/api.ts';
import type { Inputs } from '../../../model/fields.ts';
import type { Machine } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { Remedy } from '../../../model/remedy.ts';
import { fieldInWords } from '../../../model/wording.ts';
import { isLocal, keysOf, type Need, type Phase } from '../goals/change.ts';
import { differingFields } from '../goals/size.ts';
import type { GoalContext } from '../goals/context.ts';
import { withMachines } from '../plan/holders.ts';
import { describe, planLine } from '../plan/lines.ts';
import { aboutDisk, sentences } from '../plan/notes.ts';
import { replacementsIn } from './replacements.ts';

/** One line for each thing that a person would call a change. Inputs have lines of their own. */
export function linesFor(goal: Phase[]): PlannedChange[] {
  const changes = goal.flat().flatMap((need): PlannedChange[] => {
    const lines = describe(need);
    switch (need.kind) {
      case 'update-inputs':
      case 'hand-over':
      case 'expect':
        return [];
      case 'detach-disk':
        return need.disk.keep || !goal.flat().some(({ key }) => key === `delete ${need.disk.platformId}`)
          ? lines.map((line) => ({ ...line, note: 'The disk is kept.' }))
          : [];
      case 'delete-machine': {
        // Each data disk and snapshot is a loss of its own, so that an approval does not cover one that is added later.
        const bootDisks = need.machine.disks.filter(({ boot }) => boot);
        return lines.filter(({ from }) => !bootDisks.some(({ platformId }) => platformId === from));
      }
      case 'delete-disk': {
        const { machine, disk } = need;
        const note = sentences(
          aboutDisk(disk),
          'The disk is part of its machine, so it cannot be detached and kept.',
        );
        return machine && !disk.independent
          ? [planLine(machine.name, `disks.${disk.name}`, disk.platformId, null, { losesData: true, note })]
          : lines;
      }
      default:
        return lines;
    }
  });
  return withMachines(changes, goal.flat());
}

/** `isSecure` picks those whose values are never shown. */
export function inputLines(
  name: string,
  before: Inputs,
  changed: Inputs,
  isSecure: (input: string) => boolean,
  warnings: object,
): PlannedChange[] {
  const lines = Object.entries(changed).map(([input, value]) =>
    isSecure(input)
      ? planLine(name, `inputs.${input}`, '(secure)', '(secure)', warnings)
      : planLine(
          name,
          `inputs.${input}`,
          Object.hasOwn(before, input) ? before[input] : null,
          value,
          warnings,
        ),
  );
  return lines.length > 0
    ? lines
    : [planLine(name, 'machines', 'missing', 'made again by an update', warnings)];
}

/** Finer than a change's key: a second field, or a restart that was not shown, is beyond a plan too. */
function permitsFor(need: Need): string[] {
  const keys = 'alsoCovers' in need ? keysOf(need) : [need.key];
  if (need.kind === 'resize')
    keys.push(...differingFields(need.machine, need.to).map((field) => `${need.key} ${field}`));
  if (need.kind === 'update-inputs')
    keys.push(...need.remakes.map(({ machine, disk }) => `replace ${(disk ?? machine).platformId}`));
  const restarted = restartedBy(need);
  if (restarted) keys.push(restartPermit(restarted), `power on ${restarted.platformId}`);
  return keys;
}

const restartedBy = (need: Need) => ('restarts' in need && need.restarts ? need.machine : undefined);
const restartPermit = ({ platformId }: Machine) => `restart ${platformId}`;

export function permitsOf(goal: Phase[]): string[] {
  return [...new Set(goal.flat().flatMap(permitsFor))];
}

/** These finish what another change began. */
const followUps = new Set<Need['kind']>(['attach-disk', 'stop-to-delete', 'connect', 'set-up']);
const makesOrDeletes = new Set<Need['kind']>([
  'create-machine',
  'delete-machine',
  'delete-disk',
  'detach-disk',
]);

/** Things can change between admission and an operation's turn. Without a `planId`, only making and deleting are held to it. */
export function checkWithinPlan(goal: Phase[], context: GoalContext, isStrict: boolean): void {
  const { permits = [], first } = context;
  const replacedBy = replacementsIn(context);
  const allowed = new Set(permits);
  const wasThere = new Set(
    first.machines.flatMap((machine) => [machine, ...machine.disks]).map(({ platformId }) => platformId),
  );
  const beyond = goal
    .flatMap((phase) => (isLocal(phase) ? [] : phase))
    .find((change) => {
      const subject = 'disk' in change ? change.disk : 'machine' in change ? change.machine : undefined;
      // An update can undo what the file sets besides.
      const isFree =
        !makesOrDeletes.has(change.kind) &&
        (!isStrict || allowed.has('update-inputs')) &&
        replacedBy(change).length === 0;
      const isFollowUp = followUps.has(change.kind) || (change.kind === 'power' && change.partOf);
      if (isFree || isFollowUp || (subject && !wasThere.has(subject.platformId))) return false;
      return permitsFor(change).some((permit) => !allowed.has(permit));
    });
  if (!beyond) return;
  const [[line], restarted] = [describe(beyond), restartedBy(beyond)];
  if (restarted && allowed.has(beyond.key) && !allowed.has(restartPermit(restarted)))
    throw planChanged(`The request would now also restart ${restarted.name}.`);
  if (line)
    throw planChanged(`The request would now also change ${fieldInWords(line.field)} of ${line.target}.`);
}

export function planChanged(how: string, remedy: Remedy = { kind: 'plan-again', params: {} }): Refusal {
  return new Refusal('plan-changed', `Things have changed since the plan was made. ${how}`, { remedy });
}
