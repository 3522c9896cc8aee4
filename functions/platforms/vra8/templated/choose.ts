import type { Disk, Machine } from '../../../../model/observation.ts';
import type { CallIntent } from '../../../../model/records/call.ts';
import { sourceOf } from '../../../../model/spec.ts';
import type { Choice, Subject } from '../../../lifecycle/ports/adapter.ts';
import { type Change, type NeedOf, ofKind } from '../../../rules/goals/change.ts';
import { waysForIndependentDisk } from '../iaas/choose.ts';
import { warningFor } from '../../forced-off.ts';
import { bestOf, callFor, onceOnly, unsupported } from '../../ways.ts';
import type { Call } from '../call-kinds.ts';
import { fromTemplate } from '../manifest.ts';
import { storedProjectId } from '../project.ts';
import { SourceData } from './catalog.ts';
import type { ActionRequest } from './day2.ts';
import { linkTo } from './disks.ts';
import { CHANGE_LEASE } from './lease.ts';
import { actionIdOn } from './observe.ts';
import { targetOf, wishesToRun } from './offers.ts';
import { resizeInputs } from './resize.ts';
import { UPDATE } from './update.ts';

/** One call at a time, since vRA refuses a second request on a deployment while one runs. */
export function chooseTemplated(choice: Choice, subject: Subject): Call[] {
  const [change] = choice.changes;
  return change
    ? bestOf(waysForIndependentDisk(change, subject) ?? waysTo(change, choice, subject), choice.failed)
    : [];
}

function runCall(change: NeedOf<'run'>, subject: Subject): Call {
  const summary = `${change.name} on ${change.machine?.name ?? subject.name}`;
  return callFor(change, 'action', summary, { kind: 'action', ...wishesToRun(change, subject) }, onceOnly);
}

/** Puts a disk in one of an action's inputs. */
const picking = (input: string, disk: Disk, more = {}): Partial<ActionRequest> => ({
  fill: ({ properties }) => ({ [input]: linkTo(disk, properties?.[input]), ...more }),
});
const rebootOf = (machine: Machine) =>
  actionIdOn(machine, '').startsWith('Cloud.Azure.') ? 'Restart' : 'Reboot';
const idsOf = (things: { platformId: string }[] = []) => things.map(({ platformId }) => platformId);

/** The ways to bring a change about, the best first. */
function waysTo(change: Change, choice: Choice, subject: Subject): Call[] {
  const on = (
    machine: Machine | undefined,
    action: string,
    request: Partial<ActionRequest> = {},
    more: Partial<CallIntent> = {},
  ) => (machine ? [onMachine(subject, change, machine, action, request, more)] : []);

  switch (change.kind) {
    case 'create':
      return [creation(change, choice, subject)];
    case 'power':
      return waysToPower(change, choice, subject);
    case 'restart':
      return on(change.machine, change.how === 'reboot' ? rebootOf(change.machine) : 'Reset', {}, onceOnly);
    case 'resize':
      return on(change.machine, 'Resize', { fill: (schema) => resizeInputs(change, schema) });
    case 'add-disk': {
      const { machine, name, sizeGb } = change;
      const request = {
        inputs: { name, capacityGb: sizeGb },
        adds: { sizeGb, besides: idsOf(machine.disks) },
      };
      return on(machine, 'Add.Disk', request, {
        summary: `Add disk ${name} to ${machine.name}`,
        repeatable: false,
        makes: { kind: 'disk', name },
      });
    }
    case 'grow-disk': {
      const { machine, disk, sizeGb: capacityGb } = change;
      if (disk.boot) return on(machine, 'Compute.Disk.Resize', { inputs: { capacityGb } });
      return on(machine, 'Resize.Compute.Disk', picking('selectDisk', disk, { capacityGb }));
    }
    case 'delete-disk':
      return on(change.machine, 'Remove.Disk', picking('diskId', change.disk));
    case 'snapshot': {
      const { machine, name } = change;
      const request = { inputs: { name }, adds: { besides: idsOf(machine.snapshots) } };
      return on(machine, 'Snapshot.Create', request, { repeatable: false, makes: { kind: 'other', name } });
    }
    case 'revert':
    case 'delete-snapshot': {
      const inputs = { snapshotId: `/resources/snapshots/${change.snapshot.platformId}` };
      return change.kind === 'revert'
        ? on(change.machine, 'Snapshot.Revert', { inputs }, onceOnly)
        : on(change.machine, 'Snapshot.Delete', { inputs });
    }
    case 'update-inputs': {
      const { inputs, allowDataLoss, allowRestart } = change;
      const request = {
        ...targetOf(subject),
        actionId: UPDATE,
        inputs,
        update: { allowDataLoss, allowRestart, seen: choice.latest, inventory: subject.inventory },
      };
      return [
        callFor(
          change,
          'action',
          `Update ${subject.name}`,
          { kind: 'action', ...request },
          { proof: 'task' },
        ),
      ];
    }
    case 'renew-lease': {
      const request = { ...targetOf(subject), actionId: CHANGE_LEASE, leaseUntil: change.until };
      return [
        callFor(change, 'action', `Renew the lease of ${subject.name}`, { kind: 'action', ...request }),
      ];
    }
    case 'run':
      return [runCall(change, subject)];
    case 'delete-machine':
      // In a teardown, machines go with their deployment, in one request that runs its clean-up workflows.
      return change.inTeardown ? [] : on(change.machine, 'Delete');
    case 'delete-deployment':
      return [
        callFor(change, 'request', `Delete ${subject.name}`, {
          kind: 'deletion',
          deploymentId: subject.platformId ?? '',
        }),
      ];
    // These are chosen by `waysForIndependentDisk`.
    case 'attach-disk':
    case 'detach-disk':
      return [];
    // vRA deletes a machine that is running.
    case 'stop-to-delete':
      return [];
    default:
      throw unsupported(fromTemplate, change.kind);
  }
}

function creation(
  change: NeedOf<'create'>,
  { admissionData }: Choice,
  { name, adapterState }: Subject,
): Call {
  const kind = change.spec.catalog ? 'catalog' : 'blueprint';
  const request = {
    kind,
    name,
    projectId: storedProjectId(adapterState),
    ...SourceData.parse(admissionData),
  } as const;
  return callFor(change, kind, `Request ${sourceOf(change.spec) ?? name}`, request, {
    ...onceOnly,
    makes: { kind: 'deployment', name },
  });
}

function waysToPower(change: NeedOf<'power'>, { changes }: Choice, subject: Subject): Call[] {
  const { to, hard, machine, forAll } = change;
  const by = (action: string, intent = {}) => onMachine(subject, change, machine, action, {}, intent);
  if (to === 'suspended') return [by('Suspend')];
  if (change.gracefulOnly) return [by('Shutdown')];
  const action = to === 'on' ? 'PowerOn' : 'PowerOff';
  const askGuest = to === 'off' && !hard && machine.power === 'on';

  const alike = ofKind(changes, 'power').filter((other) => other.to === to);
  const sparesNoGuest = to === 'on' || hard || alike.length === 1;
  const actionId = `Deployment.${action}`;
  const request = { kind: 'action' as const, ...targetOf(subject), actionId };
  const onDeployment = callFor(change, action, `${action} ${subject.name}`, request, {
    key: actionId,
    covers: alike.map(({ key }) => key),
    ...warningFor(change),
  });
  return [
    ...(askGuest ? [by('Shutdown')] : []),
    ...(forAll && sparesNoGuest ? [onDeployment] : []),
    by(action, warningFor(change)),
  ];
}

function onMachine(
  subject: Subject,
  change: Change,
  machine: Machine,
  action: string,
  more: Partial<ActionRequest> = {},
  intent: Partial<CallIntent> = {},
): Call {
  const request = {
    kind: 'action' as const,
    ...targetOf(subject, machine),
    actionId: actionIdOn(machine, action),
    ...more,
  };
  return callFor(change, `${action} ${machine.platformId}`, `${action} ${machine.name}`, request, {
    ...intent,
    way: action,
  });
}
