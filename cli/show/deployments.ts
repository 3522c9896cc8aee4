import type { Deployment, Event } from '../../model/api.ts';
import type { Colors } from '../terminal.ts';
import { facts, moment, paragraphs, table } from './format.ts';

const tagsOf = ({ tags }: Deployment) =>
  Object.entries(tags)
    .map(([key, value]) => `${key}=${value}`)
    .join(' ');

export function deploymentList(colors: Colors, deployments: Deployment[]): string {
  if (deployments.length === 0) return 'There are no deployments.';
  const rows = deployments.map((deployment) => {
    const { name, status, endpoint, machines, owner } = deployment;
    const running = machines.filter(({ power }) => power === 'on').length;
    const power = machines.length > 0 ? `${running} of ${machines.length} on` : 'none';
    return [name, status, endpoint, power, owner, deployment.protected ? 'yes' : '', tagsOf(deployment)];
  });
  return table(colors, ['name', 'status', 'endpoint', 'machines', 'owner', 'protected', 'tags'], rows);
}

export function deploymentDetails(colors: Colors, deployment: Deployment): string {
  const { name, status, endpoint, placement, platformId, owner, machines, lease, queue, unresolved } =
    deployment;
  const summary = facts(colors, {
    Deployment: name,
    Status: status,
    Endpoint: `${endpoint}, in ${placement}`,
    'Platform id': platformId,
    Owner: owner,
    Tags: tagsOf(deployment),
    Protected: deployment.protected && 'yes',
    'Platform lease': moment(lease.platformExpiresAt),
    Observed: moment(deployment.observedAt),
    Operations: queue.join(', '),
  });
  const machineRows = machines.map(({ name, component, power, cpus, memoryMb, addresses }) => [
    name,
    component,
    power,
    cpus,
    memoryMb && `${memoryMb} MB`,
    addresses.join(', '),
  ]);
  const diskRows = machines.flatMap((machine) =>
    machine.disks.map(({ name, sizeGb, boot, platformId }) => [
      name,
      machine.name,
      `${sizeGb} GB`,
      boot ? 'boot' : 'data',
      platformId,
    ]),
  );
  return paragraphs(
    summary,
    machineRows.length > 0 &&
      table(colors, ['machine', 'component', 'power', 'cpus', 'memory', 'addresses'], machineRows),
    diskRows.length > 0 && table(colors, ['disk', 'machine', 'size', 'use', 'platform id'], diskRows),
    unresolved.length > 0 &&
      table(
        colors,
        ['unresolved call', 'operation'],
        unresolved.map(({ summary, operationId }) => [summary, operationId]),
      ),
  );
}

export function eventList(colors: Colors, events: Event[]): string {
  const rows = events.map(({ at, type, actor, operationId, message, reason }) => [
    moment(at),
    type,
    actor,
    operationId,
    reason ? `${message} Reason: ${reason}` : message,
  ]);
  return table(colors, ['time', 'event', 'actor', 'operation', 'message'], rows);
}
