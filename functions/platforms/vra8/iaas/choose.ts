import type { Machine } from '../../../../model/observation.ts';
import { Refusal } from '../../../../model/problem.ts';
import type { CallIntent } from '../../../../model/records/call.ts';
import type { Choice, Subject } from '../../../lifecycle/ports/adapter.ts';
import type { Change, NeedOf } from '../../../rules/goals/change.ts';
import { warningFor } from '../../forced-off.ts';
import { path } from '../../http.ts';
import type { Call, PlatformRequest } from '../call-kinds.ts';
import { bestOf, callFor, onceOnly, unsupported } from '../../ways.ts';
import { fromMachines } from '../manifest.ts';
import { storedProjectId } from '../project.ts';
import { newBlockDevice, newMachine } from './orders.ts';

type Operation = Omit<Extract<PlatformRequest, { kind: 'operation' }>, 'kind'>;

/** Machines are worked on side by side, each with one call at a time. */
export function chooseIaas({ changes, failed }: Choice, subject: Subject): Call[] {
  const calls = changes.flatMap((change) =>
    bestOf(waysForIndependentDisk(change, subject) ?? waysTo(change, subject), failed),
  );
  const lanes = new Map(
    calls.toReversed().map((call) => [call.request.kind === 'operation' ? call.request.on : call.key, call]),
  );
  return [...lanes.values()].reverse();
}

function operation(
  change: Change,
  summary: string,
  request: Operation,
  more: Partial<CallIntent> = {},
): Call {
  return callFor(
    change,
    `${request.method} ${request.path} ${JSON.stringify(request.query ?? '')}`,
    summary,
    { kind: 'operation', ...request },
    more,
  );
}

function onMachine(
  change: Change,
  { name, platformId: on }: Machine,
  verb: string,
  request: Partial<Operation> = {},
  more = {},
): Call {
  return operation(
    change,
    `${verb} ${name}`,
    { method: 'POST', path: path`/iaas/api/machines/${on}/operations/${verb}`, on, ...request },
    more,
  );
}

/** The ways to bring a change about, the best first. */
function waysTo(change: Change, subject: Subject): Call[] {
  const { name, platformId: deploymentId = '' } = subject;
  switch (change.kind) {
    case 'create': {
      const request = {
        kind: 'iaas-deployment' as const,
        name,
        projectId: storedProjectId(subject.adapterState),
      };
      return [
        callFor(change, 'iaas', `Create ${name}`, request, {
          ...onceOnly,
          makes: { kind: 'deployment', name },
        }),
      ];
    }
    case 'create-machine':
      return [newMachine(change, subject)];
    case 'power': {
      const { machine, to, hard, gracefulOnly } = change;
      const verbs = {
        on: ['power-on'],
        suspended: ['suspend'],
        off: hard || machine.power !== 'on' ? ['power-off'] : ['shutdown', 'power-off'],
      };
      return (gracefulOnly ? ['shutdown'] : verbs[to]).map((verb) =>
        onMachine(change, machine, verb, {}, verb === 'power-off' ? warningFor(change) : {}),
      );
    }
    case 'restart':
      return [onMachine(change, change.machine, change.how, { word: change.how }, onceOnly)];
    case 'resize':
      return waysToResize(change);
    case 'add-disk':
      return [newBlockDevice(change, subject)];
    case 'grow-disk':
      return [growing(change)];
    case 'snapshot': {
      const { machine, name } = change;
      const request = {
        json: { name },
        word: 'snapshot',
        besides: machine.snapshots?.map(({ platformId }) => platformId),
      };
      return [
        onMachine(change, machine, 'snapshots', request, {
          summary: `Snapshot ${machine.name}`,
          repeatable: false,
          makes: { kind: 'other', name },
        }),
      ];
    }
    case 'revert': {
      const { machine, snapshot } = change;
      const request = {
        path: path`/iaas/api/machines/${machine.platformId}/operations/revert/${snapshot.platformId}`,
        word: 'revert',
      };
      return [onMachine(change, machine, 'revert', request, onceOnly)];
    }
    case 'delete-snapshot': {
      const {
        machine: { platformId: on },
        snapshot,
      } = change;
      return [
        operation(change, `Delete snapshot ${snapshot.name}`, {
          method: 'DELETE',
          path: path`/iaas/api/machines/${on}/snapshots/${snapshot.platformId}`,
          on,
        }),
      ];
    }
    case 'delete-machine': {
      const { name, platformId: on } = change.machine;
      return [
        operation(change, `Delete ${name}`, { method: 'DELETE', path: path`/iaas/api/machines/${on}`, on }),
      ];
    }
    case 'delete-disk':
      throw new Refusal(
        'unsupported',
        `"${change.disk.name}" came with its machine’s image, and goes only with the machine.`,
      );
    case 'delete-deployment':
      return [
        operation(change, `Delete ${name}`, {
          method: 'DELETE',
          path: path`/iaas/api/deployments/${deploymentId}`,
          on: deploymentId,
          mayHoldDisks: subject.adapterState.mayHoldDisks === true,
        }),
      ];
    // These are chosen by `waysForIndependentDisk`, or as actions of the deployment service.
    case 'attach-disk':
    case 'detach-disk':
    case 'renew-lease':
    case 'run':
      return [];
    // A machine is made with its networks, and is deleted running.
    case 'connect':
    case 'set-up':
    case 'stop-to-delete':
      return [];
    default:
      throw unsupported(fromMachines, change.kind);
  }
}

/** Only the IaaS service has disks that outlive a machine, whatever made the machine. */
export function waysForIndependentDisk(change: Change, subject: Subject): Call[] | undefined {
  switch (change.kind) {
    case 'add-disk':
      return change.keep ? [newBlockDevice(change, subject)] : undefined;
    case 'attach-disk': {
      const {
        machine: { name, platformId: on },
        disk,
      } = change;
      const request = {
        method: 'POST' as const,
        path: path`/iaas/api/machines/${on}/disks`,
        json: { blockDeviceId: disk.platformId },
        on,
      };
      return [operation(change, `Attach ${disk.name} to ${name}`, request)];
    }
    case 'detach-disk':
      return [detaching(change)];
    case 'grow-disk':
      return change.disk.independent ? [growing(change)] : undefined;
    case 'delete-disk':
      return change.disk.independent ? [deletingDisk(change)] : undefined;
    default:
      return undefined;
  }
}

function waysToResize(change: NeedOf<'resize'>): Call[] {
  const { machine, to, live, restarts } = change;
  const size = to.name ? { name: to.name } : { cpuCount: to.cpus, memoryInMB: to.memoryMb };
  const resize = (rebootMachine: boolean) =>
    onMachine(change, machine, 'resize', { query: { ...size, rebootMachine } });
  if (!live) return [resize(restarts)];
  const advice = 'The resize was tried without a restart, since the request did not allow one.';
  const remedy = { kind: 'consent', params: { field: 'allowRestart' } } as const;
  return restarts ? [resize(false), resize(true)] : [{ ...resize(false), advice, remedy }];
}

function growing(change: NeedOf<'grow-disk'>): Call {
  const { disk, machine, sizeGb: capacityInGB } = change;
  const request = {
    method: 'POST' as const,
    path: path`/iaas/api/block-devices/${disk.platformId}`,
    query: { capacityInGB },
  };
  return operation(change, `Grow ${disk.name}${machine ? ` on ${machine.name}` : ''}`, {
    ...request,
    on: disk.platformId,
  });
}

function detaching(change: NeedOf<'detach-disk'>): Call {
  const {
    disk,
    machine: { name, platformId: on },
  } = change;
  return operation(change, `Detach ${disk.name} from ${name}`, {
    method: 'DELETE',
    path: path`/iaas/api/machines/${on}/disks/${disk.platformId}`,
    on,
  });
}

function deletingDisk(change: NeedOf<'delete-disk'>): Call {
  const { name, platformId: on, adapterState } = change.disk;
  const query = adapterState?.persistent ? { purge: true } : undefined;
  return operation(change, `Delete disk ${name}`, {
    method: 'DELETE',
    path: path`/iaas/api/block-devices/${on}`,
    query,
    on,
  });
}
