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
import { powerAsItWas, withStopsAhead } from '../rules/goals/power.ts';
import type { GoalContext } from '../rules/goals/context.ts';
import { existing, namedOrOnly, requireMachines } from '../rules/goals/targets.ts';
import { forEachMachine } from '../rules/teams/growth.ts';
import { pickDisks } from '../rules/goals/select.ts';
import { type ActionDefinition, nothing, type Success, unchanged } from './definition.ts';

const onDisks = {
  family: 'Disks' as const,
  touchesPlatform: true,
  mayStartMachines: false,
  deletes: false,
  changes: ['disks' as const],
  amountsTo: nothing,
  addsAtMost: nothing,
};

function wantTheDisk({ machines, disk }: { machines?: string[]; disk: string }, { record }: Success) {
  return wantDisk(record, machines, disk);
}

export const addDisk: ActionDefinition<'add-disk'> = {
  ...onDisks,
  isAvailable: ({ machines }) => machines.length > 0,
  addsAtMost: ({ machines, sizeGb }, { record }) => forEachMachine(record, machines, { diskGb: sizeGb }),
  itemsAdded: ({ machines }) => machines?.length ?? 1,
  goal(request, context) {
    requireMachines(context);
    checkOwnDisksHaveStayed(context);
    const requests = namedOrOnly(request, context).map((machine) => ({
      machine,
      disk: request,
      path: 'name',
    }));
    return providingDisks(requests, context);
  },
  afterSuccess: ({ machines, name }, { record }) => wantDisk(record, machines, name),
};

export const attachDisk: ActionDefinition<'attach-disk'> = {
  ...onDisks,
  isAvailable: ({ machines }) => machines.length > 0,
  itemsAdded: ({ machines }) => machines?.length ?? 1,
  keptDisksNamed: ({ disk }) => [{ id: disk, path: 'disk' }],
  goal(request, context) {
    const [machine, another] = namedOrOnly(request, context);
    if (!machine || another)
      throw invalidInput({
        path: 'machines',
        message: 'A disk is attached to one machine. Name just that one.',
      });
    const disk = { id: request.disk, name: request.name ?? context.keptDisks?.[request.disk]?.name ?? '' };
    return providingDisks([{ machine, disk, path: 'name' }], context);
  },
  afterSuccess: unchanged,
};

/** A disk may have to come off its machine to grow, and the machine may have to stop. */
function putBackAfterGrowing(request: RequestTo<'grow-disk'>, context: GoalContext) {
  const theirs = new Set(
    pickDisks(request.disk, request.machines, context).map(({ machineId }) => machineId),
  );
  const machines = context.first.machines.filter(({ platformId }) => theirs.has(platformId));
  return [disksAsTheyWere(request, context), ...powerAsItWas(machines, context)];
}

export const growDisk: ActionDefinition<'grow-disk'> = {
  ...onDisks,
  namesEndState: true,
  isAvailable: ({ disks }) => disks.some(({ foreign }) => !foreign),
  addsAtMost: ({ machines, sizeGb }, { record }) => forEachMachine(record, machines, { diskGb: sizeGb }),
  goal: (request, context) => [
    ...withStopsAhead(growingDisks(request, existing(context)), context),
    ...putBackAfterGrowing(request, context),
  ],
  putBack: putBackAfterGrowing,
  afterSuccess: wantTheDisk,
};

export const detachDisk: ActionDefinition<'detach-disk'> = {
  ...onDisks,
  isAvailable: ({ disks }) => disks.some(({ independent }) => independent),
  goal: (request, context) => detachingDisks(request, existing(context)),
  afterSuccess: wantTheDisk,
};

export const removeDisk: ActionDefinition<'remove-disk'> = {
  ...onDisks,
  deletes: true,
  isAvailable: ({ disks }) => disks.some(({ boot, foreign }) => !boot && !foreign),
  goal: (request, context) => removingDisks(request, existing(context)),
  afterSuccess: wantTheDisk,
};
