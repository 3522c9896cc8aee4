// Sizing and placement policies: which a VDC offers, and what they allow a machine.
import { among } from './access.ts';
import type { Hardware, Policies, Policy, Vdc } from './entities.ts';
import { urnOf, uuidIn } from './links.ts';
import { answerPage, needVersion, type Routes } from './protocol.ts';
import { badRequest } from './refusal.ts';
import { vdcs } from './seed.ts';
import type { Vcd } from './state.ts';
import { element, Href, type Xml } from './xml.ts';

export function addPolicyRoutes(app: Routes): void {
  for (const [generation, since] of [
    ['1.0.0', 33],
    ['2.0.0', 35],
  ] as const) {
    app.get(`/cloudapi/${generation}/vdcs/:urn/computePolicies`, (c) => {
      needVersion(c, since);
      const { policies } = among(c, vdcs, `/api/vdc/${uuidIn(c.req.param('urn')) ?? ''}`);
      return answerPage(
        c,
        policies.map((policy) => ({
          id: urnOf(policy),
          name: policy.name,
          description: null,
          cpuCount: policy.fixes.cpus ?? null,
          coresPerSocket: policy.fixes.coresPerSocket ?? null,
          memory: policy.fixes.memoryMb ?? null,
          isSizingOnly: policy.isSizing,
          ...(generation === '2.0.0' && { policyType: 'VdcVmPolicy' }),
        })),
      );
    });
  }
}

export function defaultPolicyOf(vcd: Vcd, { policies }: Vdc): Policy | undefined {
  return policies.find(({ name }) => name === vcd.switches.defaultPolicy) ?? policies[0];
}

/** A ComputePolicy replaces both policies: one that it leaves out is taken off. */
export function readPolicies(given: Xml, vdc: Vdc): Policies {
  function read(name: string, isSizing: boolean): Policy | undefined {
    const href = given.child(name)?.needText('@href');
    if (href === undefined) return undefined;
    return (
      vdc.policies.find((policy) => policy.uuid === uuidIn(href) && policy.isSizing === isSizing) ??
      badRequest(`${href} is not a ${name} of VDC "${vdc.name}".`)
    );
  }
  return { sizing: read('VmSizingPolicy', true), placement: read('VmPlacementPolicy', false) };
}

/** What is asked may not differ from the policy. What is not asked is taken from it. */
export function underPolicy(before: Hardware, asked: Hardware, { sizing }: Policies): Hardware {
  const fixes = sizing?.fixes ?? {};
  for (const field of ['cpus', 'coresPerSocket', 'memoryMb'] as const) {
    if (asked[field] !== before[field] && asked[field] !== (fixes[field] ?? asked[field]))
      badRequest(`The compute policy "${sizing?.name ?? ''}" does not allow ${field} to be ${asked[field]}.`);
  }
  return { ...asked, ...fixes };
}

export function policyReference(name: string, policy: Policy | undefined): Xml | undefined {
  const id = policy && urnOf(policy);
  const href = new Href(`/cloudapi/1.0.0/vdcComputePolicies/${id ?? ''}`);
  return policy && element(name, { href, id, name: policy.name, type: 'application/json' });
}

export function policiesView({ placement, sizing }: Policies): Xml {
  return element(
    'ComputePolicy',
    {},
    policyReference('VmPlacementPolicy', placement),
    policyReference('VmSizingPolicy', sizing),
  );
}
