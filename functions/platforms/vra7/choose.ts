import type { Machine } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { CallIntent } from '../../../model/records/call.ts';
import type { Choice, PlannedCall, Subject } from '../../lifecycle/ports/adapter.ts';
import type { Change, NeedOf } from '../../rules/goals/change.ts';
import { warningFor } from '../forced-off.ts';
import { bestOf, callFor, onceOnly, unsupported } from '../ways.ts';
import { actions, type Known } from './actions.ts';
import type { PlatformRequest } from './call-kinds.ts';
import { ItemData } from './catalog.ts';
import type { ActionRequest } from './day2.ts';
import { endsToTry, extendingTo } from './lease.ts';
import { support } from './manifest.ts';
import { addingDisk, growingDisk, removingDisk, resizing } from './reconfigure.ts';
import { checkConsent, scaling, scalingsFor } from './scaling.ts';
import { namingSnapshot, pickingSnapshot } from './snapshots.ts';

type Call = PlannedCall<PlatformRequest>;
type Details = Pick<ActionRequest, 'fill' | 'adds'> & Partial<CallIntent>;

const idsOf = (things: { platformId: string }[] = []) => things.map(({ platformId }) => platformId);

/** One call at a time, since requests on one deployment are not known to be safe side by side. */
export function chooseCalls(choice: Choice, subject: Subject): Call[] {
  const [change] = choice.changes;
  return change ? bestOf(waysTo(change, choice, subject), choice.failed) : [];
}

/** The ways to bring a change about, the best first. */
function waysTo(change: Change, { latest, admissionData }: Choice, subject: Subject): Call[] {
  const { name, platformId: deploymentId = '' } = subject;

  /** An action on the change's machine or, if it has none, on the deployment. */
  function by(action: Known, { fill, adds, ...intent }: Details = {}): Call {
    const machine = 'machine' in change ? change.machine : undefined;
    const resourceId = machine?.platformId ?? deploymentId;
    const request = { kind: 'action', deploymentId, resourceId, action, fill, adds } as const;
    return callFor(change, action.name, `${action.name} ${machine?.name ?? name}`, request, intent);
  }

  switch (change.kind) {
    case 'create': {
      const request = { kind: 'item', name, ...ItemData.parse(admissionData) } as const;
      const summary = `Request ${change.spec.catalog?.item ?? name}`;
      return [
        callFor(change, 'catalog', summary, request, { ...onceOnly, makes: { kind: 'deployment', name } }),
      ];
    }
    case 'power':
      return powerActions(change).map((action) =>
        by(action, action === actions.powerOff ? warningFor(change) : {}),
      );
    case 'restart':
      return [by(actions[change.how], onceOnly)];
    case 'resize':
      return [by(actions.reconfigure, { fill: resizing(change.to) })];
    case 'add-disk': {
      const { machine, name, sizeGb } = change;
      return [
        by(actions.reconfigure, {
          summary: `Add disk ${name} to ${machine.name}`,
          fill: addingDisk(name, sizeGb),
          adds: { sizeGb, besides: idsOf(machine.disks) },
          repeatable: false,
          makes: { kind: 'disk', name },
        }),
      ];
    }
    case 'grow-disk':
      checkHasNoSnapshot(change.machine);
      return [by(actions.reconfigure, { fill: growingDisk(change.disk, change.sizeGb) })];
    case 'delete-disk':
      // A failure parks the machine, where a disk that cannot be told apart would look deleted.
      return [by(actions.reconfigure, { fill: removingDisk(change.disk), proof: 'task' })];
    case 'snapshot':
      return [
        by(actions.createSnapshot, {
          fill: namingSnapshot(change.name),
          adds: { besides: idsOf(change.machine.snapshots) },
          repeatable: false,
          makes: { kind: 'other', name: change.name },
        }),
      ];
    case 'revert':
      return [
        by(actions.revertSnapshot, { fill: pickingSnapshot(change.machine, change.snapshot), ...onceOnly }),
      ];
    case 'delete-snapshot':
      return [by(actions.deleteSnapshot, { fill: pickingSnapshot(change.machine, change.snapshot) })];
    case 'renew-lease':
      return endsToTry(latest.platformExpiresAt, change.until).map((end, index) =>
        by(actions.changeLease, { key: `${change.key} by try ${index + 1}`, fill: extendingTo(end) }),
      );
    case 'update-inputs': {
      const scalings = scalingsFor(change.inputs, latest.machines);
      checkConsent(scalings, change.allowDataLoss);
      const growing = scalings.filter(({ from, to }) => to > from);
      const [action, next] = growing.length > 0 ? [actions.scaleOut, growing] : [actions.scaleIn, scalings];
      // It does not cover the change itself, so that only the number of machines that is read back ends the update.
      const details: Details = { fill: scaling(next), covers: [`${change.key} in part`], proof: 'task' };
      return next.length > 0 ? [by(action, details)] : [];
    }
    case 'run': {
      const summary = `${change.name} on ${change.machine?.name ?? name}`;
      return [callFor(change, 'action', summary, { kind: 'run', deploymentId, change }, onceOnly)];
    }
    case 'delete-machine':
      // In a teardown, machines go with their deployment, in one request.
      return change.inTeardown ? [] : [by(actions.destroyMachine)];
    case 'delete-deployment':
      return [by(actions.destroy)];
    // vRA deletes a machine that is running.
    case 'stop-to-delete':
      return [];
    default:
      throw unsupported(support, change.kind);
  }
}

/** Power is never asked of Reconfigure, which would succeed and change nothing. */
function powerActions({ to, hard, gracefulOnly, machine }: NeedOf<'power'>): Known[] {
  if (to !== 'off') return [to === 'on' ? actions.powerOn : actions.suspend];
  if (gracefulOnly) return [actions.shutDown];
  return hard || machine.power !== 'on' ? [actions.powerOff] : [actions.shutDown, actions.powerOff];
}

/** vSphere would refuse, and the failed Reconfigure would park the machine. */
function checkHasNoSnapshot(machine: Machine | undefined): void {
  if (!machine?.adapterState?.hasSnapshots) return;
  throw new Refusal(
    'not-on-offer',
    `No disk of ${machine.name} can grow while it has a snapshot. Delete that first.`,
  );
}
