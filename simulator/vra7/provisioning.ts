// Making deployments and machines.
import * as z from 'zod';
import { DAY_MS, setLease } from './leases.ts';
import { parsed } from './protocol.ts';
import type { Deployment, Json, Machine, MachineSettings, Request } from './records.ts';
import { readComponent } from './request-template.ts';
import type { CatalogItem } from './seed.ts';
import type { Vra } from './state.ts';
import type { Work } from './work.ts';

export function provisioning(vra: Vra, item: CatalogItem, data: Json): Work {
  const { switches, world } = vra;
  const DeploymentRequest = z.object({
    _leaseDays: z.number().positive().max(switches.maxLeaseDays).nullish(),
    _number_of_instances: z.int().min(1).max(10).default(1),
    _deploymentName: z.string().nullish(),
  });
  const asked = parsed(DeploymentRequest, data);
  const components = item.components.map((name) => ({ name, ...readComponent(vra, item, data[name]) }));
  const fixedName = '_deploymentName' in item.properties && asked._deploymentName;
  const deployments: Deployment[] = [];

  function found({ id: requestId, description, group, user: owner }: Request): void {
    const digits = String(Math.floor(world.random() * 1e8)).padStart(8, '0');
    const deployment: Deployment = {
      type: 'composition.resource.type.deployment',
      id: world.uuid(),
      name: fixedName && asked._number_of_instances === 1 ? fixedName : `${fixedName || item.name}-${digits}`,
      createdAt: world.now,
      isExpired: false,
      settings: Object.fromEntries(components.map(({ name, settings }) => [name, settings])),
      ...{ requestId, description, item, group, owner },
    };
    vra.resources.set(deployment.id, deployment);
    deployments.push(deployment);
    const days = asked._leaseDays ?? switches.leaseDays;
    if (days) setLease(vra, deployment, world.now + days * DAY_MS);
  }

  function build(parts: typeof components): void {
    for (const deployment of deployments.filter(({ id }) => vra.resources.has(id))) {
      for (const name of item.networks) addNetwork(vra, deployment, name);
      for (const { name, count } of parts) addMachines(vra, deployment, name, count, deployment.requestId);
    }
  }

  const rollBack = () => deployments.forEach((deployment) => vra.remove(deployment));
  const taken = vra.machines.find(({ name }) =>
    components.some(({ settings }) => settings.properties.Hostname === name),
  );
  return {
    kind: 'Provision',
    units: components.reduce((total, { count }) => total + count, 0),
    obstacle: taken && `The machine name ${taken.name} already exists.`,
    begin: (request) => Array.from({ length: asked._number_of_instances }, () => found(request)),
    finish: () => build(components),
    fail() {
      if (switches.keepsFailedDeployments) build(components.slice(0, -1));
      else rollBack();
      return switches.keepsFailedDeployments ? 'PARTIALLY_SUCCESSFUL' : 'PROVIDER_FAILED';
    },
    undo: rollBack,
  };
}

function addNetwork(vra: Vra, { id: deploymentId, requestId }: Deployment, name: string): void {
  const [id, type] = [vra.world.uuid(), 'Infrastructure.Network.Network.Existing'] as const;
  vra.resources.set(id, {
    id,
    type,
    name,
    description: null,
    createdAt: vra.world.now,
    deploymentId,
    requestId,
  });
}

export function addMachines(
  vra: Vra,
  deployment: Deployment,
  component: string,
  count: number,
  requestId: string,
): void {
  const { world } = vra;
  const { cpus, memoryMb, diskSizes, prefix, properties } = deployment.settings[component] as MachineSettings;
  for (let made = 0; made < count; made++) {
    const serial = vra.nextSerial();
    const { Hostname: hostname } = properties;
    const machine: Machine = {
      type: 'Infrastructure.Virtual',
      id: world.uuid(),
      machineId: world.uuid(),
      name: typeof hostname === 'string' ? hostname : prefix + String(serial).padStart(4, '0'),
      description: null,
      createdAt: world.now,
      deploymentId: deployment.id,
      power: 'off',
      addressAt: world.now + vra.switches.addressLagMs,
      disks: [],
      snapshots: [],
      snapshotsTaken: 0,
      properties: { ...properties },
      ...{ requestId, component, serial, cpus, memoryMb },
    };
    for (const sizeGb of diskSizes)
      machine.disks.push(vra.newDisk(sizeGb, `Hard disk ${machine.disks.length + 1}`, machine.disks));
    vra.resources.set(machine.id, machine);
    vra.setPower(machine, 'on');
  }
}
