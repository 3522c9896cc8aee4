// The two beginnings of a deployment. Neither is asked of one that exists.
import { sourceOf } from '../../model/spec.ts';
import { wantFile } from '../rules/drift/asked.ts';
import { wantMachines } from '../rules/drift/wanted.ts';
import { provisioning } from '../rules/goals/building.ts';
import { fieldDetails, machineDetails } from '../rules/plan/details.ts';
import { creating, itemsIn } from '../rules/teams/growth.ts';
import { type ActionDefinition, nothing, recordOnly, unchanged } from './definition.ts';
import { keptDisksIn } from './machines.ts';

export const provision: ActionDefinition<'provision'> = {
  family: 'Provision',
  touchesPlatform: true,
  mayStartMachines: true,
  deletes: false,
  // A retry deploys the template again, over whatever was changed in between.
  changes: ['power', 'size', 'disks'],
  isAvailable: () => false,
  amountsTo: nothing,
  addsAtMost: ({ spec }, { lookups }) => creating(spec, lookups),
  itemsAdded: ({ spec }) => itemsIn(spec.machines ?? []),
  keptDisksNamed: ({ spec }) => keptDisksIn(spec.machines ?? []),
  details: ({ spec }) => [
    ...fieldDetails({ endpoint: spec.endpoint, from: sourceOf(spec) }),
    ...(spec.machines ?? []).map(machineDetails),
  ],
  goal: ({ spec }, context, stage) => provisioning(stage, spec, context),
  afterSuccess({ spec }, { record }) {
    const own = record.observed.latest?.machines.filter(({ stranger }) => !stranger) ?? [];
    return wantFile(wantMachines(record, own), spec);
  },
};

export const importExisting: ActionDefinition<'import'> = {
  ...recordOnly,
  family: 'Import',
  isAvailable: () => false,
  afterSuccess: unchanged,
};
