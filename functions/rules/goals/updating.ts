// An update applies a template again. What that deletes is up to the platform, so all that it could is shown.
import type { RequestTo } from '../../../model/actions.ts';
import type { Inputs } from '../../../model/fields.ts';
import { asResource, type Machine, type Resource } from '../../../model/observation.ts';
import { NeedsConsent } from '../../../model/problem.ts';
import { listOf } from '../../../model/wording.ts';
import type { Change, LocalChange, Phase } from './change.ts';
import { planChanged } from '../files/plan.ts';
import { remadeByUpdate } from '../files/replacements.ts';
import type { GoalContext } from './context.ts';
import { differingFields } from './size.ts';
import { untraced } from './untraced.ts';

/** Platforms echo inputs that they failed to apply, so the update is always sent, and only real sizes count. */
export function updatingInputs(request: RequestTo<'update-inputs'>, context: GoalContext): Phase[] {
  const sizes = context.latest.machines.flatMap((machine): LocalChange[] => {
    const size = context.expects?.sizes[machine.platformId] ?? {};
    return differingFields(machine, size).length > 0
      ? [{ kind: 'expect', key: `expect ${machine.platformId}`, machine, size }]
      : [];
  });
  const changes = context.carriedOut.has('update-inputs') ? [] : [updating(request, context)];
  return sizes.length > 0 ? [changes, sizes] : untraced(changes, context, { mayAddMachines: true });
}

function updating(
  { inputs, allowDataLoss: hasConsent = false, allowRestart = false }: RequestTo<'update-inputs'>,
  context: GoalContext,
): Change {
  const remakes = remadeByUpdate(inputs, context);
  if (remakes.length > 0 && !hasConsent) {
    const names = listOf(remakes.map(({ machine, disk }) => (disk ?? machine).name));
    throw new NeedsConsent(
      `The update makes again, empty, what was deleted outside Tenure: ${names}.`,
      'allowDataLoss',
    );
  }

  // Consent to another line of a plan, such as an empty replacement, is none to what an update deletes.
  const { shownAtRisk: shown } = context;
  const allowDataLoss = hasConsent && shown?.length !== 0;
  const atRisk = allowDataLoss ? withinReachOf(inputs, context) : [];
  const unshown = shown && atRisk.find(({ platformId }) => !shown.includes(platformId));
  if (unshown) throw planChanged(`The update could now also delete ${unshown.name}.`);
  return {
    kind: 'update-inputs',
    key: 'update-inputs',
    inputs,
    allowDataLoss,
    allowRestart,
    atRisk,
    remakes,
  };
}

function withinReachOf(inputs: Inputs, { latest, nestsInputs }: GoalContext): Resource[] {
  return dataOn(
    latest.machines.filter(({ name, component = name }) => !nestsInputs || Object.hasOwn(inputs, component)),
  );
}

/** The machines, and their data disks. */
export function dataOn(machines: Machine[]): Resource[] {
  return machines.flatMap((machine) => [
    asResource('machine', machine),
    ...machine.disks.filter(({ boot }) => !boot).map((disk) => asResource('disk', disk)),
  ]);
}
