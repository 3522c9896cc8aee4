// What Tenure did not make: template deployments, machines that none of those made, and disks that are on no machine.
import { Refusal } from '../../../model/problem.ts';
import type { Subject } from '../../lifecycle/ports/adapter.ts';
import type { Discovery, Listed, Located } from '../../lifecycle/ports/discovery.ts';
import { sameName } from '../../rules/goals/context.ts';
import { factsOfMachines } from '../../rules/inventory/unmanaged.ts';
import { timeIn } from '../dates.ts';
import type { ArmApi } from './api.ts';
import { NAME_TAG } from './disks.ts';
import { type GroupMachine, machinesIn, ownerOf } from './fleet.ts';
import { historyOf } from './history.ts';
import { groupOf, idIn, nameOf, typeOf, types } from './ids.ts';
import { ledgerFrom } from './ledger.ts';
import { disksIn } from './made-with.ts';
import { locateMachine } from './plain-machines.ts';
import { ManagedDisk, managedDisksOf, Nic } from './vm.ts';
import { walkOperations } from './walk.ts';
import { Deployment, fingerprintOf, isFinal, Word } from './wire.ts';

export function discoveryOf(api: ArmApi, subject: Subject): Discovery {
  return { list: () => listGroup(api, subject), locate: (id) => locate(api, subject, id) };
}

/** What a deployment in the history made is offered with that deployment, and so are its modules. */
async function listGroup(api: ArmApi, { placement }: Subject): Promise<Listed[]> {
  const group = api.groupId(placement);
  const [history, machines, disks] = await Promise.all([
    historyOf(api, group),
    machinesIn(api, group),
    disksIn(api, group),
  ]);
  if (!history) throw new Refusal('not-found', `${api.endpoint.name} has no resource group "${placement}".`);

  const byId = new Map(machines.map((machine) => [machine.id, machine]));
  const deployment = (id: string, name: string | undefined, held: GroupMachine[]): Listed => ({
    kind: 'deployment',
    platformId: id,
    name: name ?? nameOf(id),
    placement,
    ...factsOfMachines(held),
    owner: held[0]?.owner,
    createdAt: held.flatMap(({ createdAt }) => createdAt ?? []).sort()[0],
  });
  const parts = new Set(history.flatMap((record) => record.parts));
  const things = [
    ...history.flatMap((record) => {
      if (!record.id) return [];
      const held = [...new Set(record.parts)].sort().flatMap((id) => byId.get(id) ?? []);
      const { owner, createdAt, ...rest } = deployment(record.id, record.name, held);
      // A record's own time is that of its last run.
      return {
        ...rest,
        owner: ownerOf(record) ?? owner,
        createdAt: createdAt ?? timeIn(record.properties.timestamp),
      };
    }),
    ...machines.map((machine) => deployment(machine.id, machine.name, [machine])),
    ...disks.filter(({ managedBy }) => !managedBy).map((disk) => looseDisk(disk.id, disk, placement)),
  ].filter(({ platformId }) => !parts.has(platformId));
  return [...new Map(things.map((thing) => [thing.platformId, thing])).values()];
}

function looseDisk(id: string, { name, tags, properties }: ManagedDisk, placement: string) {
  return {
    kind: 'disk' as const,
    platformId: id,
    name: Word.parse(tags?.[NAME_TAG]) ?? name ?? nameOf(id),
    placement,
    owner: ownerOf({ tags }),
    sizeGb: properties.diskSizeGB,
    createdAt: timeIn(properties.timeCreated),
  };
}

async function locate(api: ArmApi, subject: Subject, given: string): Promise<Located | undefined> {
  const id = given.toLowerCase();
  if (!id.startsWith(`${api.subscription}/resourcegroups/`)) return undefined;
  const group = nameOf(groupOf(given));
  const placement = sameName(group, subject.placement) ? subject.placement : group;
  const partOf = async (machineId: string, part: Located['part']) => {
    const machine = await locate(api, subject, machineId);
    return machine && { ...machine, part };
  };

  // Terraform gives the link between a machine and a disk an id of its own.
  const [, holder, diskName = ''] = /^(.*\/virtualmachines\/[^/]+)\/datadisks\/([^/]+)$/.exec(id) ?? [];
  if (holder) {
    const vm = await api.machine(holder);
    const disk = vm && managedDisksOf(vm).find((entry) => nameOf(entry.id) === diskName);
    return disk && partOf(holder, { name: disk.name ?? diskName, platformId: disk.id });
  }

  const type = typeOf(id) ?? '';
  switch (id === idIn(groupOf(id), type, nameOf(id)) && type) {
    case types.deployment:
      return locateDeployment(api, subject, id, placement);
    case types.machine:
      return locateMachine(api, id, placement);
    case types.disk: {
      const disk = await api.get(id, ManagedDisk);
      if (disk?.managedBy) return partOf(disk.managedBy, { name: disk.name ?? nameOf(id), platformId: id });
      return disk && { ...looseDisk(id, disk, placement), adapterState: {}, listsMachines: false };
    }
    case types.nic: {
      const nic = await api.get(id, Nic);
      if (!nic) return undefined;
      const { name = nameOf(id), properties } = nic;
      if (properties.virtualMachine) return partOf(properties.virtualMachine.id, { name, platformId: id });
      throw new Refusal(
        'unsupported',
        `${name} is on no machine, and Tenure takes a NIC only with its machine.`,
      );
    }
    default:
      return undefined;
  }
}

/** Its operations say what it wrote, and not what it made. */
async function locateDeployment(
  api: ArmApi,
  subject: Subject,
  id: string,
  placement: string,
): Promise<Located | undefined> {
  const record = await api.get(id, Deployment);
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
  const [firstMachine] = present
    .flatMap(({ kind, platformId }) => (kind === 'machine' ? platformId : []))
    .sort();
  return {
    ...self,
    placement,
    owner: ownerOf(record) ?? (firstMachine && ownerOf((await api.machine(firstMachine)) ?? {})),
    adapterState: {},
    listsMachines: false,
    unproven: [
      { ...self, fingerprint: fingerprintOf(record) },
      ...new Map(present.map((item) => [item.platformId, item])).values(),
    ],
  };
}
