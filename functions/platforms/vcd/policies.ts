// A sizing policy is a named size. A placement policy says on which hosts a machine may run.
import * as z from 'zod';
import type { AdapterData, Machine } from '../../../model/observation.ts';
import type { Size } from '../../../model/records/payload.ts';
import { invalidInput } from '../../../model/problem.ts';
import { countOf, listOf } from '../../../model/wording.ts';
import type { VcdApi } from './api.ts';
import { idBehind, vdcIdOf } from './ids.ts';
import { type Named, pick } from './references.ts';
import { type Element, one, tag, type Tree } from './xml.ts';

/** What a VDC has when nobody gave it a policy. It fixes nothing. */
export const SYSTEM_DEFAULT = 'System Default';

const Count = z.number().positive().optional().catch(undefined);
const Listed = z.object({
  id: z.string(),
  name: z.string(),
  cpuCount: Count,
  coresPerSocket: Count,
  memory: Count,
  isSizingOnly: z.boolean().nullish(),
  policyType: z.string().nullish(),
});

export type Sizing = Named & Size & { coresPerSocket?: number };

export interface Policies {
  sizing: Sizing[];
  placement: Named[];
}

export async function listPolicies(api: VcdApi, adapterState: AdapterData): Promise<Policies> {
  const generation = (await api.version()) >= 35 ? '2.0.0' : '1.0.0';
  const listed = await api.list(
    `/cloudapi/${generation}/vdcs/${vdcIdOf(adapterState)}/computePolicies`,
    Listed,
  );
  const forMachines = listed.filter(({ policyType }) => policyType !== 'VdcKubernetesPolicy');
  return {
    sizing: forMachines
      .filter(({ isSizingOnly }) => isSizingOnly)
      .map(({ id, name, cpuCount: cpus, memory: memoryMb, coresPerSocket }) => ({
        id,
        name,
        cpus,
        memoryMb,
        coresPerSocket,
      })),
    placement: forMachines.filter(({ isSizingOnly }) => !isSizingOnly).map(({ id, name }) => ({ id, name })),
  };
}

export function pickSize({ sizing }: Policies, name: string, vdc: string, field: string): Sizing {
  return pick(sizing, name, `sizing policy in ${vdc}`, field);
}

export const asSize = ({ id, name, cpus, memoryMb }: Sizing): Size => ({ id, name, cpus, memoryMb });

export function describeSize({ cpus, memoryMb }: Size): string {
  return `${cpus ? countOf(cpus, 'CPU') : 'any CPUs'}, ${memoryMb ? `${memoryMb} MB` : 'any memory'}`;
}

/** vCD allows no other numbers than those that a machine's policy fixes. */
export function checkAllowed({ sizing }: Policies, policyId: unknown, asked: Size, prefix: string): void {
  const policy = sizing.find(({ id }) => id === policyId);
  for (const field of ['cpus', 'memoryMb'] as const) {
    const fixed = policy?.[field];
    if (!policy || !fixed || (asked[field] ?? fixed) === fixed) continue;
    const sizes = listOf(sizing.map((size) => `${size.name} (${describeSize(size)})`));
    throw invalidInput({
      path: prefix + field,
      message: `The sizing policy ${policy.name} fixes it at ${fixed}. Give a size instead: ${sizes}.`,
    });
  }
}

export function policyIdOf(vm: Element, kind: 'Sizing' | 'Placement'): string | undefined {
  const reference = one(vm, `ComputePolicy/Vm${kind}Policy`);
  return reference && idBehind('vdcComputePolicy', reference);
}

/** Only a policy that fixes both numbers can stand for them, in an export or a repair. */
export function withSize(machine: Machine, { sizing }: Policies): Machine {
  const policy = sizing.find(({ id }) => id === machine.adapterState?.sizingPolicy);
  return policy?.cpus && policy.memoryMb ? { ...machine, size: policy.name, openSize: undefined } : machine;
}

/** It replaces both policies, so the one that is not to change is sent back from `vm`. */
export function computePolicy(hrefs: { placement?: string; sizing?: string }, vm?: Element): Tree {
  const reference = (name: string, href?: string) =>
    href ? tag(name, { href }) : one(vm, `ComputePolicy/${name}`);
  return tag(
    'ComputePolicy',
    {},
    reference('VmPlacementPolicy', hrefs.placement),
    reference('VmSizingPolicy', hrefs.sizing),
  );
}
