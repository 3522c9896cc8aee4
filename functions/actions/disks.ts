import type { RequestTo } from '../../model/actions.ts';
import { invalidInput } from '../../model/problem.ts';
import { wantDisk } from '../rules/drift/asked.ts';
import {
  checkOwnDisksHaveStayed,
  detachingDisks,
  disksAsTheyWere,
  growingDisks,
  providingDisks,
  removingDisks,
} from '../rules/goals/disks.ts';
import { powerAsItWas } from '../rules/goals/power.ts';
import type { Situation } from '../rules/goals/context.ts';
import { existing, namedOrOnly, requireMachines } from '../rules/goals/targets.ts';
import { forEachMachine } from '../rules/teams/growth.ts';
import { pickDisks } from '../rules/goals/select.ts';
import { type ActionDefinition, nothing, type Success } from './definition.ts';

const onDisks = {
  family: 'Disks' as const,
  touchesPlatform: true,
  mayStartMachines: false,
  deletes: false,
  changes: ['disks' as const],
  amountsTo: nothing,
  addsAtMost: nothing,
};

function wantTheDisk({ machines, disk }: { machines?: string[]; disk: string }, { record }: Success): void {
  wantDisk(record, machines, disk);
}

export const addDisk: ActionDefinition<'add-disk'> = {
  ...onDisks,
  isAvailable: ({ machines }) => machines.length > 0,
  addsAtMost: ({ machines, sizeGb }, { record }) => forEachMachine(record, machines, { diskGb: sizeGb }),
  itemsAdded: ({ machines }) => machines?.length ?? 1,
  goal(request, situation) {
    requireMachines(situation);
    checkOwnDisksHaveStayed(situation);
    const wishes = namedOrOnly(request, situation).map((machine) => ({
      machine,
      disk: request,
      path: 'name',
    }));
    return providingDisks(wishes, situation);
  },
  afterSuccess: ({ machines, name }, { record }) => wantDisk(record, machines, name),
};

export const attachDisk: ActionDefinition<'attach-disk'> = {
  ...onDisks,
  isAvailable: ({ machines }) => machines.length > 0,
  itemsAdded: ({ machines }) => machines?.length ?? 1,
  goal(request, situation) {
    const [machine, another] = namedOrOnly(request, situation);
    if (!machine || another)
      throw invalidInput({
        path: 'machines',
        message: 'A disk is attached to one machine. Name just that one.',
      });
    const disk = { id: request.disk, name: request.name ?? situation.keptDisks?.[request.disk]?.name ?? '' };
    return providingDisks([{ machine, disk, path: 'name' }], situation);
  },
  afterSuccess: nothing,
};

/** A disk may have to come off its machine to grow, and the machine may have to stop. */
function putBackAfterGrowing(request: RequestTo<'grow-disk'>, situation: Situation) {
  const theirs = new Set(
    pickDisks(request.disk, request.machines, situation).map(({ machineId }) => machineId),
  );
  const machines = situation.first.machines.filter(({ platformId }) => theirs.has(platformId));
  return [disksAsTheyWere(request, situation), powerAsItWas(machines, situation)];
}

export const growDisk: ActionDefinition<'grow-disk'> = {
  ...onDisks,
  namesEndState: true,
  isAvailable: ({ disks }) => disks.some(({ foreign }) => !foreign),
  addsAtMost: ({ machines, sizeGb }, { record }) => forEachMachine(record, machines, { diskGb: sizeGb }),
  goal: (request, situation) => [
    ...growingDisks(request, existing(situation)),
    ...putBackAfterGrowing(request, situation),
  ],
  putBack: putBackAfterGrowing,
  afterSuccess: wantTheDisk,
};

export const detachDisk: ActionDefinition<'detach-disk'> = {
  ...onDisks,
  isAvailable: ({ disks }) => disks.some(({ independent }) => independent),
  goal: (request, situation) => detachingDisks(request, existing(situation)),
  afterSuccess: wantTheDisk,
};

export const removeDisk: ActionDefinition<'remove-disk'> = {
  ...onDisks,
  deletes: true,
  isAvailable: ({ disks }) => disks.some(({ boot, foreign }) => !boot && !foreign),
  goal: (request, situation) => removingDisks(request, existing(situation)),
  afterSuccess: wantTheDisk,
};
