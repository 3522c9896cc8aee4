// A deployment and its machines, as hooks are told of them.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { HookCall, KnownMachine } from '../../../model/records/hooks.ts';
import type { HookSubject, MachineFacts } from '../../../model/hooks.ts';
import type { MachineSpec } from '../../../model/spec.ts';
import { sameName } from '../goals/context.ts';
import { lastAddresses, machineFacts } from '../inventory/last-known.ts';

export function subjectOf(record: DeploymentRecord, machines: MachineFacts[], whole = true): HookSubject {
  const { name, id, endpoint, team, owner, desired } = record;
  return { name, id, endpoint, team, owner, tags: desired.tags, machines, whole };
}

const addressesIn = (networks: MachineSpec['networks'] = []) =>
  networks.flatMap(({ address }) => address ?? []);

/** With the addresses that a hook gave it, even if it never came to have them. */
export function knownFacts(
  record: DeploymentRecord,
  { name, platformId, setByHooks }: KnownMachine,
): MachineFacts {
  const seen = platformId ? lastAddresses(record, platformId) : [];
  const addresses = [...new Set([...seen, ...addressesIn(setByHooks?.networks)])];
  return { name, platformId, hostname: setByHooks?.hostname, addresses };
}

/** `toMake` are the machines that the operation is to make, with what earlier hooks have set. */
export function subjectOfCall(record: DeploymentRecord, call: HookCall, toMake?: MachineSpec[]): HookSubject {
  if (call.departed) return call.departed;
  const known = new Map(record.hooks?.machines.map((machine) => [machine.platformId, machine]));
  const all =
    toMake?.map(({ name, hostname, networks = [] }) => ({
      name,
      hostname,
      networks,
      addresses: addressesIn(networks),
    })) ??
    machineFacts(record).map((machine) =>
      knownFacts(record, { ...known.get(machine.platformId), ...machine }),
    );
  const machines = all.filter(({ name }) => call.machines?.some((other) => sameName(other, name)) ?? true);
  return subjectOf(record, machines, call.point !== 'before-destroy' || call.machines === undefined);
}
