import { countOf } from '../../../model/wording.ts';
import type { Choice, PlannedCall, Subject } from '../../lifecycle/ports/adapter.ts';
import { type Change, keysOf, type NeedOf, ofKind } from '../../rules/goals/change.ts';
import { digest } from '../../rules/digest.ts';
import { bestOf, callFor, onceOnly, unsupported } from '../ways.ts';
import { emptyVApp, networkConfig, removingMachines, resized, sameLeases, withPolicy } from './bodies.ts';
import type { Creation, PlatformRequest } from './call-kinds.ts';
import { checkPossible } from './check.ts';
import { waysForDisk } from './choose-disks.ts';
import { vAppOf, waysToPower, waysToStop, waysToStopForDeletion } from './choose-power.ts';
import { pathOfVdc } from './ids.ts';
import { support } from './manifest.ts';
import { addingMachines, connections } from './new-machines.ts';
import { deleting, requestOn, powering, recomposing, reconfiguring } from './requests.ts';
import { Recipe } from './recipes.ts';
import { settingUp, stepsFor } from './set-up.ts';
import { onSnapshot } from './snapshots.ts';
import { all } from './xml.ts';

type Call = PlannedCall<PlatformRequest>;

/** No limit is documented. A larger request would risk its own timeout. */
const MOST_IN_A_BATCH = 100;

/** One call at a time, since tasks in one vApp may not overlap. Machines are added and removed in batches instead. */
export function choose(choice: Choice, subject: Subject): Call[] {
  const [change] = choice.changes;
  for (const each of choice.changes) checkPossible(each, subject);
  return change ? bestOf(waysTo(change, choice, subject), choice.failed) : [];
}

function waysTo(change: Change, choice: Choice, subject: Subject): Call[] {
  const vApp = vAppOf(subject);
  switch (change.kind) {
    case 'create':
      return [newVApp(change, choice, subject)];
    case 'create-machine':
      return waysToAddMachines(change, choice, vApp.platformId);
    case 'connect': {
      const { machine, networks, recipe } = change;
      const request = requestOn(
        machine.platformId,
        'vappUpdateVm',
        'PUT',
        '/networkConnectionSection/',
        'networkConnectionSection',
        () => connections(networks, Recipe.parse(recipe)),
      );
      return [callFor(change, 'put', `Connect ${machine.name}`, request)];
    }
    case 'set-up':
      return [settingUp(change, choice)];
    case 'power':
      return waysToPower(change, choice, subject);
    case 'restart':
      return [
        callFor(
          change,
          change.how,
          `${change.how} ${change.machine.name}`,
          powering(change.machine.platformId, change.how),
          onceOnly,
        ),
      ];
    case 'resize':
      return waysToResize(change);
    case 'snapshot':
    case 'revert':
    case 'delete-snapshot':
      return [onSnapshot(change)];
    case 'stop-to-delete':
      return waysToStopForDeletion(choice, subject);
    case 'delete-machine':
      // In a teardown they go with the vApp.
      return change.inTeardown
        ? []
        : inBatch(
            ofKind(choice.changes, 'delete-machine'),
            'Remove',
            ({ machine }) => machine.name,
            (batch) =>
              recomposing(vApp.platformId, ({ hrefOf }) =>
                removingMachines(batch.map(({ machine }) => hrefOf(machine.platformId))),
              ),
          );
    case 'delete-deployment':
      // A vApp stays deployed after its machines have been stopped one by one.
      return choice.latest.adapterState?.deployed
        ? waysToStop(change, vApp, [])
        : [callFor(change, 'delete', `Delete ${vApp.name}`, deleting(vApp.platformId))];
    case 'renew-lease': {
      const request = requestOn(
        vApp.platformId,
        undefined,
        'PUT',
        '/leaseSettingsSection/',
        'leaseSettingsSection',
        ({ current }) => sameLeases(current),
      );
      return [callFor(change, 'put', `Renew the lease of ${vApp.name}`, request)];
    }
    case 'add-disk':
    case 'attach-disk':
    case 'detach-disk':
    case 'grow-disk':
    case 'delete-disk':
      return waysForDisk(change, subject);
    default:
      throw unsupported(support, change.kind);
  }
}

/** It starts empty: a compose that fails leaves a vApp that can only be deleted, but a recompose can be carried on. */
function newVApp(change: NeedOf<'create'>, { admissionData }: Choice, { name, adapterState }: Subject): Call {
  const networks = Recipe.shape.networks.parse(admissionData.networks);
  const build: Creation['build'] = ({ marker }) => ({
    method: 'POST',
    path: `${pathOfVdc(adapterState)}/action/composeVApp`,
    type: 'composeVAppParams',
    body: emptyVApp(name, marker, networks),
  });
  return callFor(
    change,
    'compose',
    `Create ${name}`,
    { kind: 'creation', build },
    { ...onceOnly, makes: { kind: 'deployment', name } },
  );
}

function waysToAddMachines(
  change: NeedOf<'create-machine'>,
  { changes, latest }: Choice,
  vAppId: string,
): Call[] {
  // Those with a static address go first, or the pool could hand it to another.
  const isStatic = ({ spec }: typeof change) =>
    Number(spec.networks?.some(({ address }) => address) ?? false);
  const creations = ofKind(changes, 'create-machine').sort((a, b) => isStatic(b) - isStatic(a));
  const present = Recipe.shape.templateNetworks.parse(latest.adapterState?.networks);
  const missing = creations
    .flatMap(({ recipe }) => Recipe.parse(recipe).networks)
    .filter(({ name }) => !present.includes(name));
  if (missing.length > 0) {
    const names = [...new Set(missing.map(({ name }) => name))].join(', ');
    const request = requestOn(
      vAppId,
      undefined,
      'PUT',
      '/networkConfigSection/',
      'networkConfigSection',
      ({ current }) => networkConfig(missing, all(current, 'NetworkConfigSection/NetworkConfig')),
    );
    return [callFor(change, `adding ${names}`, `Add the network ${names}`, request)];
  }
  const toSetUp = creations
    .filter(({ recipe }) => stepsFor(Recipe.parse(recipe)).length > 0)
    .map(({ spec }) => spec.name);
  const ways = inBatch(
    creations,
    'Add',
    ({ spec }) => spec.name,
    (batch) =>
      recomposing(vAppId, ({ marker }) =>
        addingMachines(
          batch.map(({ spec, recipe }) => ({ spec, recipe: Recipe.parse(recipe) })),
          marker,
        ),
      ),
  );
  return toSetUp.length > 0 ? ways.map((way) => ({ ...way, toSetUp })) : ways;
}

/** All in one call or, on a server that refuses that, one at a time. A machine's name is unique, so a repeat is harmless. */
function inBatch<Kind extends Change>(
  changes: Kind[],
  verb: string,
  nameOf: (change: Kind) => string,
  requestFor: (batch: Kind[]) => PlatformRequest,
): Call[] {
  const callForAll = (batch: Kind[]): Call => ({
    key: `${verb} ${digest(batch.map(({ key }) => key))}`,
    summary: `${verb} ${batch.length > 3 ? countOf(batch.length, 'machine') : batch.map(nameOf).join(', ')}`,
    covers: batch.flatMap(keysOf),
    repeatable: true,
    proof: 'read-back',
    request: requestFor(batch),
  });
  const alone = callForAll(changes.slice(0, 1));
  return changes.length > 1
    ? [{ ...callForAll(changes.slice(0, MOST_IN_A_BATCH)), fallback: 'on-refusal' }, alone]
    : [alone];
}

function waysToResize(change: NeedOf<'resize'>): Call[] {
  const { machine, to, live, restarts } = change;
  const resize = callFor(
    change,
    `reconfiguring ${machine.platformId} while ${machine.power}`,
    `Resize ${machine.name}`,
    reconfiguring(machine.platformId, (vm, hrefOf) =>
      to.id ? withPolicy(vm, { sizing: hrefOf(to.id) }) : resized(vm, to),
    ),
  );
  if (machine.power === 'off') return [resize];
  return [...(live ? [resize] : []), ...(restarts ? waysToStop(change, machine, [machine]) : [])];
}
