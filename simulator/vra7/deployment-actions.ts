import * as z from 'zod';
import { type Action, DEPLOYMENT } from './action.ts';
import { DAY_MS, setLease } from './leases.ts';
import { parsed, refuse, wrapped } from './protocol.ts';
import { addMachines } from './provisioning.ts';
import type { Deployment } from './records.ts';
import { Cluster, declaration } from './request-template.ts';
import type { Vra } from './state.ts';

export const changeLease: Action = {
  name: 'Change Lease',
  binding: `${DEPLOYMENT}changelease`,
  // Posted back as it is, this ends the lease at once.
  form: (_, { world }) => ({ 'provider-ExpirationDate': world.time }),
  work(resource, vra, data) {
    const { maxLeaseDays, leaseBeyondLimit } = vra.switches;
    const asked = Date.parse(parsed(z.iso.datetime(), data['provider-ExpirationDate']));
    const limit = vra.world.now + maxLeaseDays * DAY_MS;
    const isTooLong = asked > limit && leaseBeyondLimit !== 'shortened';
    const obstacle = isTooLong ? `The lease may not be longer than ${maxLeaseDays} days.` : undefined;
    if (obstacle && leaseBeyondLimit === 'refused') refuse(400, obstacle);
    return { obstacle, finish: () => setLease(vra, vra.deploymentOf(resource), Math.min(asked, limit)) };
  },
};

const changeOwner: Action<Deployment> = {
  name: 'Change Owner',
  binding: `${DEPLOYMENT}changeowner`,
  form: () => ({ 'provider-NewOwner': null }),
  work(deployment, _, data) {
    const Principal = z.object({
      type: z.literal('entityRef'),
      classId: z.literal('principal'),
      id: z.string(),
    });
    const { id } = parsed(Principal, data['provider-NewOwner']);
    return { finish: () => (deployment.owner = id) };
  },
};

/** `_cluster` is the new total. */
function scale(direction: 'Out' | 'In'): Action<Deployment> {
  const countsIn = (deployment: Deployment, vra: Vra) =>
    deployment.item.components.map((name) => ({ name, count: vra.machinesOf(deployment, name).length }));
  return {
    name: `Scale ${direction}`,
    binding: `${DEPLOYMENT}scale${direction.toLowerCase()}`,
    form: (deployment, vra) =>
      Object.fromEntries(
        countsIn(deployment, vra).map(({ name, count }) => [
          name,
          declaration(deployment.item, name, { _cluster: count }),
        ]),
      ),
    work(deployment, vra, data) {
      const steps = countsIn(deployment, vra).map(({ name, count }) => {
        const total = parsed(wrapped(z.object({ _cluster: Cluster.or(z.literal(count)) })), data[name]).data
          ._cluster;
        if (direction === 'Out' ? total < count : total > count)
          refuse(400, `Scale ${direction} cannot take ${name} from ${count} to ${total}.`);
        return { name, total, more: total - count };
      });
      const grow = (requestId: string, name: string, count: number) =>
        addMachines(
          vra,
          deployment,
          name,
          count,
          vra.switches.scaledMachinesKeepRequest ? deployment.requestId : requestId,
        );
      return {
        units: Math.max(1, ...steps.map(({ more }) => Math.abs(more))),
        finish({ id }) {
          for (const { name, total, more } of steps) {
            grow(id, name, more);
            for (const machine of vra.machinesOf(deployment, name).slice(total)) vra.remove(machine);
          }
        },
        // Scaling is not rolled back.
        fail({ id }) {
          const begun = steps.find(({ more }) => more > 1);
          if (begun) grow(id, begun.name, 1);
          return begun && 'PARTIALLY_SUCCESSFUL';
        },
      };
    },
  };
}

export const destroyDeployment: Action<Deployment> = {
  name: 'Destroy',
  binding: `${DEPLOYMENT}destroy`,
  form: () => ({ ForceDestroy: false, 'provider-DeleteVolumes': false }),
  work: (deployment, vra) => ({
    units: Math.max(1, vra.machinesOf(deployment).length),
    finish: () => vra.remove(deployment),
  }),
};

const expire: Action<Deployment> = {
  name: 'Expire',
  binding: `${DEPLOYMENT}archive`,
  work: (deployment, vra) => ({ finish: () => setLease(vra, deployment, vra.world.now) }),
};

export const deploymentActions = [
  changeLease,
  changeOwner,
  scale('Out'),
  scale('In'),
  expire,
  destroyDeployment,
];
