import type { RequestTo } from '../../model/actions.ts';
import { wantSizes } from '../rules/drift/asked.ts';
import { powerAsItWas, withStopsAhead } from '../rules/goals/power.ts';
import type { GoalContext } from '../rules/goals/context.ts';
import { resizeChanges } from '../rules/goals/size.ts';
import { namedOrOnly } from '../rules/goals/targets.ts';
import { forEachMachine, rise } from '../rules/teams/growth.ts';
import { machinesOrOnly } from '../rules/goals/select.ts';
import { type ActionDefinition, nothing } from './definition.ts';

function putBack({ machines }: RequestTo<'resize'>, context: GoalContext) {
  return powerAsItWas(machinesOrOnly(machines, context.first.machines), context);
}

export const resize: ActionDefinition<'resize'> = {
  family: 'Resize',
  touchesPlatform: true,
  mayStartMachines: false,
  deletes: ({ allowDataLoss = false }) => allowDataLoss,
  changes: ['size'],
  namesEndState: true,
  isAvailable: ({ machines }) => machines.some(({ power }) => power === 'on' || power === 'off'),
  amountsTo: nothing,
  addsAtMost: (request, { record, lookups }) =>
    forEachMachine(
      record,
      request.machines,
      rise({}, request.size ? (lookups.sizes?.[request.size] ?? {}) : request),
    ),
  goal: (request, context) => [
    ...withStopsAhead(
      namedOrOnly(request, context).flatMap((machine) => resizeChanges(machine, request, request, context)),
      context,
    ),
    ...putBack(request, context),
  ],
  putBack,
  afterSuccess: (request, { record }) => wantSizes(record, request.machines, request),
};
