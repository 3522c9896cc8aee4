// Template deployments that were run without Tenure. Their operations say what they wrote, and not what they made.
import * as z from 'zod';
import type { Importable } from '../../../model/import.ts';
import { Refusal } from '../../../model/problem.ts';
import type { Subject } from '../../lifecycle/ports/adapter.ts';
import type { Discovery, Located } from '../../lifecycle/ports/discovery.ts';
import type { ArmApi } from './api.ts';
import { groupOf, idIn, nameOf, types } from './ids.ts';
import { ledgerFrom, walkOperations } from './ledger.ts';
import { RESOURCES_VERSION } from './versions.ts';
import { Deployment, fingerprintOf, Id, isFinal } from './wire.ts';

export function discoveryOf(api: ArmApi, subject: Subject): Discovery {
  return { list: () => list(api, subject), locate: (id) => locate(api, subject, id) };
}

async function list(api: ArmApi, { placement }: Subject): Promise<Importable[]> {
  const address = `${api.groupId(placement)}/providers/${types.deployment}`;
  const records = await api.list(address, RESOURCES_VERSION, z.object({ id: Id, name: z.string() }));
  if (!records) throw new Refusal('not-found', `${api.endpoint.name} has no resource group "${placement}".`);
  return records.map(({ id, name }) => ({ kind: 'deployment', platformId: id, name, placement }));
}

async function locate(api: ArmApi, subject: Subject, given: string): Promise<Located | undefined> {
  const id = given.toLowerCase();
  const isDeployment =
    id.startsWith(`${api.subscription}/resourcegroups/`) &&
    id === idIn(groupOf(id), types.deployment, nameOf(id));
  const record = isDeployment ? await api.get(id, Deployment) : undefined;
  if (!record) return undefined;

  const { name = nameOf(id), properties } = record;
  if (!isFinal(properties.provisioningState))
    throw new Refusal(
      'wrong-state',
      `${name} is still running on ${api.endpoint.name}. Import it once it has ended.`,
    );

  const walk = await walkOperations(api, id, record);
  const ours = walk.targets.map((target) => target.id);
  const { ledger, unseen } = await ledgerFrom(api, subject, { id, ours, borrowed: [] }, walk, api.http.now);
  // What is only suspected of being the deployment's is not offered for confirming.
  const present = ledger.filter(
    ({ platformId, ownershipUnknownReason }) => !ownershipUnknownReason && !unseen.includes(platformId),
  );
  const self = { kind: 'deployment', name, platformId: id } as const;
  return {
    ...self,
    placement: nameOf(groupOf(given)),
    adapterState: {},
    listsMachines: false,
    unproven: [
      { ...self, fingerprint: fingerprintOf(record) },
      ...new Map(present.map((item) => [item.platformId, item])).values(),
    ],
  };
}
