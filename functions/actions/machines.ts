import type { MachineSpec } from '../../model/spec.ts';
import { wantMachineSpecs } from '../rules/drift/asked.ts';
import { withWanted } from '../rules/drift/wanted.ts';
import { addingMachines } from '../rules/goals/building.ts';
import { removingMachines } from '../rules/goals/removing.ts';
import { withOrderOf } from '../rules/goals/sequence.ts';
import { existing } from '../rules/goals/targets.ts';
import { checkOrder } from '../rules/order/check.ts';
import { withMachinesToMake } from '../rules/order/dependencies.ts';
import { wantOrder } from '../rules/order/entries.ts';
import { machineDetails } from '../rules/plan/details.ts';
import { itemsIn, making } from '../rules/teams/growth.ts';
import { type ActionDefinition, type NamedDisk, nothing } from './definition.ts';
import { actionsOfRemoval } from './equivalents.ts';

export function keptDisksIn(machines: MachineSpec[]): NamedDisk[] {
  return machines.flatMap(({ disks = [] }, machine) =>
    disks.flatMap(({ id, sizeGb }, disk) =>
      id ? [{ id, sizeGb, path: `machines[${machine}].disks[${disk}].id` }] : [],
    ),
  );
}

export const addMachines: ActionDefinition<'add-machines'> = {
  family: 'Machines',
  touchesPlatform: true,
  mayStartMachines: true,
  deletes: false,
  changes: ['machines', 'disks'],
  sharesCallsFor: 'create-machine',
  isAvailable: ({ exists }) => exists,
  amountsTo: nothing,
  addsAtMost: ({ machines }, { lookups }) => making(machines, lookups),
  itemsAdded: ({ machines }) => itemsIn(machines),
  keptDisksNamed: ({ machines }) => keptDisksIn(machines),
  details: ({ machines }) => machines.map(machineDetails),
  goal({ machines }, given) {
    const context = withOrderOf(machines, existing(given));
    checkOrder(machines, context.order, withMachinesToMake(context.latest.machines, machines));
    return addingMachines(machines, context);
  },
  afterSuccess: ({ machines }, { record }) => wantOrder(wantMachineSpecs(record, machines), machines),
};

export const removeMachines: ActionDefinition<'remove-machines'> = {
  family: 'Machines',
  touchesPlatform: true,
  mayStartMachines: false,
  deletes: true,
  // One that fails may have stopped the machine, and detached what is kept.
  changes: ['machines', 'disks', 'power'],
  sharesCallsFor: 'delete-machine',
  isAvailable: ({ machines }) => machines.length > 0,
  amountsTo: (_, admission) => actionsOfRemoval(admission),
  addsAtMost: nothing,
  goal: (request, context) => removingMachines(request, existing(context)),
  afterSuccess(_, { record }) {
    const { desired, work } = record;
    return withWanted(
      record,
      desired.machines.filter(({ platformId }) => !work.run?.removing?.includes(platformId)),
    );
  },
};
