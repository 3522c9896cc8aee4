// The size, power and owner of a group's machines, from listings alone.
import { Refusal } from '../../../model/problem.ts';
import type { ListedMachine } from '../../rules/inventory/unmanaged.ts';
import { sameName } from '../../rules/goals/context.ts';
import { timeIn } from '../dates.ts';
import type { ArmApi } from './api.ts';
import { types } from './ids.ts';
import { powers } from './machine.ts';
import { sizesIn } from './skus.ts';
import { COMPUTE_VERSION } from './versions.ts';
import { powerStateOf, Vm } from './vm.ts';
import { type AnyResource, Id, optional, Word } from './wire.ts';

const ListedVm = Vm.extend({ id: optional(Id), location: Word });

export interface GroupMachine extends ListedMachine {
  id: string;
  name?: string;
  owner?: string;
  createdAt?: string;
}

/** Azure has no owners. A tag of that name is the custom, and tags' names have no letter case. */
export function ownerOf({ tags = {} }: Pick<AnyResource, 'tags'>): string | undefined {
  return Word.parse(Object.entries(tags).find(([key]) => sameName(key, 'owner'))?.[1]);
}

/** A role on the group alone may not read what is listed for the subscription. */
function unlisted(error: unknown): undefined {
  if (!(error instanceof Refusal)) throw error;
}

export async function machinesIn(api: ArmApi, group: string): Promise<GroupMachine[]> {
  const listed = (await api.list(`${group}/providers/${types.machine}`, COMPUTE_VERSION, ListedVm)) ?? [];
  if (listed.length === 0) return [];
  const powerStates = await powerStatesIn(api);
  return Promise.all(
    listed.flatMap(({ id, name, location, tags, properties }) =>
      id
        ? sizeOf(api, location, properties.hardwareProfile?.vmSize).then((size) => ({
            id,
            name,
            owner: ownerOf({ tags }),
            createdAt: timeIn(properties.timeCreated),
            power: powers[powerStates.get(id) ?? ''] ?? 'unknown',
            cpus: size?.cpus,
            memoryMb: size?.memoryMb,
          }))
        : [],
    ),
  );
}

/** A group's listing has no power. Only the subscription's gives it. */
async function powerStatesIn(api: ArmApi) {
  const address = `${api.subscription}/providers/${types.machine}`;
  const listed = await api.list(address, COMPUTE_VERSION, ListedVm, { statusOnly: true }).catch(unlisted);
  return new Map(listed?.map((vm) => [vm.id, powerStateOf(vm)]));
}

async function sizeOf(api: ArmApi, location: string | undefined, size = '') {
  const sizes = location ? await sizesIn(api, location).catch(unlisted) : undefined;
  return sizes?.find(({ name }) => sameName(name, size));
}
