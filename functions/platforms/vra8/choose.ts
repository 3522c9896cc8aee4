import type { Machine } from '../../../model/observation.ts';
import type { Choice, PlannedCall, Subject } from '../../lifecycle/ports/adapter.ts';
import type { Change, ChangeOf } from '../../rules/change.ts';
import type { Order } from './call-kinds.ts';
import { CatalogFindings } from './catalog.ts';
import type { ActionOrder } from './day2.ts';

type Call = PlannedCall<Order>;

/** One call at a time, since vRA refuses a second request on a deployment while one runs. */
export function chooseCalls(choice: Choice, subject: Subject): Call[] {
  const [change] = choice.changes;
  const ways = change ? waysTo(change, choice, subject) : [];
  const way = ways.find(({ key }) => !choice.failed.has(key)) ?? ways.at(-1);
  return way ? [{ ...way, hasFallback: way !== ways.at(-1) }] : [];
}

/** The ways to bring a change about, the best first. */
function waysTo(change: Change, choice: Choice, subject: Subject): Call[] {
  const deploymentId = subject.platformId ?? '';
  switch (change.kind) {
    case 'create':
      return [creation(change, choice, subject)];
    case 'power':
      return waysToPower(change, choice, subject);
    case 'restart':
      return [
        {
          ...onMachine(subject, change, change.how === 'reboot' ? 'Reboot' : 'Reset'),
          repeatable: false,
          proof: 'task',
        },
      ];
    case 'add-disk': {
      const { machine, name, sizeGb } = change;
      const newDisk = { sizeGb, besides: machine.disks.map(({ platformId }) => platformId) };
      const call = onMachine(subject, change, 'Add.Disk', { inputs: { name, capacityGb: sizeGb }, newDisk });
      return [
        {
          ...call,
          summary: `Add disk ${name} to ${machine.name}`,
          repeatable: false,
          makes: { kind: 'disk', name },
        },
      ];
    }
    case 'stop-to-delete':
      return [];
    case 'delete': {
      // Machines go with their deployment, in one request that runs its clean-up workflows.
      if (!choice.changes.some((other) => other.kind === 'delete' && other.resource.kind === 'deployment'))
        return [];
      const covers = choice.changes.map(({ key }) => key);
      const order = { kind: 'deletion' as const, deploymentId };
      return [
        {
          key: 'delete',
          summary: `Delete ${subject.name}`,
          covers,
          repeatable: true,
          proof: 'read-back',
          order,
        },
      ];
    }
  }
}

function creation({ key, spec }: ChangeOf<'create'>, { findings }: Choice, { name, note }: Subject): Call {
  return {
    key,
    summary: `Request ${spec.catalog.item}`,
    covers: [key],
    repeatable: false,
    proof: 'task',
    makes: { kind: 'deployment', name },
    order: { kind: 'catalog', name, projectId: String(note.projectId), ...CatalogFindings.parse(findings) },
  };
}

function waysToPower(change: ChangeOf<'power'>, { changes, latest }: Choice, subject: Subject): Call[] {
  const { to, hard, machine } = change;
  if (to === 'suspended') return [onMachine(subject, change, 'Suspend')];
  const action = to === 'on' ? 'PowerOn' : 'PowerOff';
  const askGuest = to === 'off' && !hard && machine.power === 'on';

  // The deployment's own action reaches every machine, so it must be right for each that it would change.
  const alike = changes.filter((other) => other.kind === 'power' && other.to === to);
  const reachesOnlyThese = latest.machines.filter(({ power }) => power !== to).length === alike.length;
  const sparesNoGuest = to === 'on' || hard || alike.length === 1;
  const actionId = `Deployment.${action}`;
  const onDeployment: Call = {
    key: actionId,
    summary: `${action} ${subject.name}`,
    covers: alike.map(({ key }) => key),
    repeatable: true,
    proof: 'read-back',
    order: { kind: 'action', deploymentId: subject.platformId ?? '', target: subject.name, actionId },
  };
  return [
    ...(askGuest ? [onMachine(subject, change, 'Shutdown')] : []),
    ...(reachesOnlyThese && sparesNoGuest ? [onDeployment] : []),
    onMachine(subject, change, action),
  ];
}

function onMachine(
  { platformId: deploymentId = '' }: Subject,
  { key, machine }: { key: string; machine: Machine },
  action: string,
  more: Partial<ActionOrder> = {},
): Call {
  const actionId = `${String(machine.note?.actionPrefix)}.${action}`;
  const target = `${machine.name} (${machine.power})`;
  return {
    key: `${key} by ${action}`,
    summary: `${action} ${machine.name}`,
    covers: [key],
    repeatable: true,
    proof: 'read-back',
    order: { kind: 'action', deploymentId, resourceId: machine.platformId, target, actionId, ...more },
  };
}
