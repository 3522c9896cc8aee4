// The calls that order a new machine or block device.
import type { DiskSpec } from '../../../../model/spec.ts';
import type { Subject } from '../../../lifecycle/ports/adapter.ts';
import { type NeedOf, resizeKey } from '../../../rules/goals/change.ts';
import { callFor, onceOnly } from '../../ways.ts';
import type { Call } from '../call-kinds.ts';
import { storedProjectId } from '../project.ts';
import { Recipe } from './check.ts';
import { toConstraint } from './constraints.ts';

function placing({ constraints, properties }: Pick<DiskSpec, 'constraints' | 'properties'>) {
  return { constraints: constraints?.map(toConstraint), customProperties: properties };
}

export function newMachine(change: NeedOf<'create-machine'>, { platformId, adapterState }: Subject): Call {
  const { name, image, networks = [], userData } = change.spec;
  const { flavor, isExact, networkIds } = Recipe.parse(change.recipe);
  const nics = networks.map(({ address }, deviceIndex) => ({
    fabricNetworkId: networkIds[deviceIndex],
    deviceIndex,
    addresses: address && [address],
  }));
  const json = {
    name,
    projectId: storedProjectId(adapterState),
    deploymentId: platformId,
    image,
    flavor,
    ...placing(change.spec),
    ...(nics.length > 0 && { nics }),
    ...(userData && { bootConfig: { content: userData } }),
  };
  const covers = [change.key, ...(isExact ? [resizeKey(name)] : [])];
  const request = { kind: 'make' as const, collection: '/iaas/api/machines' as const, json };
  return callFor(change, 'iaas', `Create ${name}`, request, {
    ...onceOnly,
    covers,
    makes: { kind: 'machine', name },
  });
}

/** It is made outside the deployment, so that deleting the deployment can never take it along. */
export function newBlockDevice(change: NeedOf<'add-disk'>, { adapterState }: Subject): Call {
  const {
    machine: { platformId: machineId },
    name,
    sizeGb,
    keep,
  } = change;
  const json = {
    name,
    projectId: storedProjectId(adapterState),
    capacityInGB: sizeGb,
    persistent: keep,
    ...placing(change),
  };
  const request = {
    kind: 'make' as const,
    collection: '/iaas/api/block-devices' as const,
    json,
    forMachine: machineId,
  };
  return callFor(change, 'iaas', `Create disk ${name}`, request, {
    ...onceOnly,
    makes: { kind: 'disk', name, keep, independent: true, machineId },
  });
}
