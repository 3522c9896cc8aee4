// Validates an apply or a repair: works out its plan, and has the adapter check each part as the action that it is.
import * as z from 'zod';
import type { ActionRequest } from '../../../model/actions.ts';
import type { PlannedChange } from '../../../model/api.ts';
import { leasePolicyOf } from '../../../model/config.ts';
import type { Observation } from '../../../model/observation.ts';
import { checkBuildable, fixedAtCreation, MachineSpecs, settingsIn } from '../../../model/spec.ts';
import { validate } from '../../../model/validate.ts';
import { manifestOf, whyUnsupported } from '../../platforms/manifests.ts';
import { type DesiredSpec, madeFrom } from '../../rules/files/made-from.ts';
import { type Change, changesIn, type Need, ofKind, type Phase } from '../../rules/goals/change.ts';
import {
  inputsToChange,
  checkNoImportIsMadeTwice,
  checkNothingIsReplaced,
} from '../../rules/files/desired-spec.ts';
import { within } from '../../rules/files/paths.ts';
import { linesFor, permitsOf } from '../../rules/files/plan.ts';
import { replacementsIn } from '../../rules/files/replacements.ts';
import { checkNamesNoLostMachine } from '../../rules/files/unsettled.ts';
import { cannotRepair, leaveOtherLines, specsToRepair } from '../../rules/files/machine-specs.ts';
import type { Convergence } from '../../rules/goals/converging.ts';
import { itemsById } from '../../rules/inventory/inventory.ts';
import { asSeen } from '../../rules/inventory/observations.ts';
import { revised } from '../../rules/revise.ts';
import { checkWithinLimit } from '../../rules/teams/limit.ts';
import { replacementLine, riskLine } from '../../rules/plan/lines.ts';
import { applyFileSettings } from '../../rules/settings.ts';
import { checkNoKeptDiskWaits } from '../disks/blank-disks.ts';
import { desiredSpecOf } from '../store/desired-spec.ts';
import type { ValidatedRequest } from './validate.ts';
import { lookUpKeptDisks } from '../disks/kept-disks.ts';
import { reportLossesSeen } from './losses-seen.ts';
import { goalGiven, lookAt } from './preview.ts';
import type { Checked } from '../ports/adapter.ts';
import { requireSchedule } from '../automation/schedules.ts';
import { adapterFor, type Services } from '../services.ts';
import { checkSupported } from './support.ts';
import { checkUpdate } from './update-plan.ts';
import { checkKeepsHooks } from '../../rules/hooks/selection.ts';

export interface Convergent {
  checked: Checked;
  changes: PlannedChange[];
  /** What it would do with every consent given. */
  goal: Phase[];
  seen: Observation;
}

export async function validateConvergence(
  services: Services,
  validated: ValidatedRequest,
  request: Convergence,
  { reportsLosses = false } = {},
): Promise<Convergent> {
  const at = services.clock.now();
  const [seen, desiredSpec] = await Promise.all([
    lookAt(services, validated),
    desiredSpecOf(services, validated.record),
  ]);
  if (reportsLosses) validated.record = await reportLossesSeen(services, validated.record, seen, at);
  const { record, payload } = validated;
  Object.assign(payload.lookups, await aimsOf(services, validated, request, seen, desiredSpec), {
    shownAtRisk: undefined,
  });
  const { machineSpecs = [] } = payload.lookups;
  payload.lookups.keptDisks = await lookUpKeptDisks(services, record, {
    action: 'add-machines',
    machines: machineSpecs,
  });

  const checked: Checked = {};
  // One for all parts, so that what it has read is not read again.
  const adapter = adapterFor(services, record);
  const check = async (part: ActionRequest, changes: Change[] = [], needs?: Need[]) => {
    checkSupported(record, part.action);
    checkWithinLimit(record, part);
    const found = await adapter.check(part, {
      seen,
      changes,
      needs,
      isCertain: record.work.queue.length === 0,
    });
    Object.assign(checked, found, {
      sizes: { ...checked.sizes, ...found.sizes },
      secrets: joined(checked.secrets, found.secrets),
      masked: joined(checked.masked, found.masked),
    });
    payload.lookups.sizes = checked.sizes;
  };

  // What a named size comes to decides whether there is anything to do about it.
  for (const size of new Set(machineSpecs.flatMap((machineSpec) => machineSpec.size ?? []))) {
    const index = machineSpecs.findIndex((machineSpec) => machineSpec.size === size);
    await within(
      () => check({ action: 'resize', size }),
      (path) => `machines[${index}].${path}`,
    );
  }
  const consenting = { ...payload, request: { ...request, allowRestart: true, allowDataLoss: true } };
  const goal = goalGiven(services, { ...validated, payload: consenting }, seen);
  const needs = changesIn(goal);

  const update = await checkUpdate(services, validated, desiredSpec, seen, check, checked);
  const isRisky = update.some(({ losesData }) => losesData);
  const atRisk = isRisky ? ofKind(needs, 'update-inputs').flatMap((need) => need.atRisk) : [];
  payload.lookups.shownAtRisk = atRisk.map(({ platformId }) => platformId);
  const changes = [...update, ...atRisk.map(riskLine), ...linesFor(goal)];
  const makings = ofKind(needs, 'create-machine');
  const machines = makings.map(({ spec }) => spec);
  const indexInFile = (_: string, index: string) =>
    `machines[${machineSpecs.findIndex((machineSpec) => machineSpec === machines[Number(index)])}]`;
  if (machines.length > 0) {
    const making = async () => {
      validate(
        z.object({ machines: MachineSpecs }).superRefine((_, context) => checkBuildable(machines, context)),
        { machines },
      );
      await check({ action: 'add-machines', machines }, makings);
    };
    await within(making, (path) => path.replace(/^machines\[(\d+)\]/, indexInFile));
  }
  for (const change of needs) {
    const part = asAction(change);
    if (part) await check(part, [change], goal.flat());
  }
  for (const { machine, disk } of ofKind(goal.flat(), 'take-disk'))
    await check({ action: 'attach-disk', machines: [machine.platformId], disk: disk.id }, [], goal.flat());
  await checkNoKeptDiskWaits(services, record, needs);

  if (request.action === 'apply') {
    const supposed = revised(record, { observed: { latest: seen } });
    const policy = leasePolicyOf(services.config, record.team);
    const applied = applyFileSettings(supposed, request.spec, policy, services.clock.now());
    checkKeepsHooks(services.config, services.rights, supposed, applied.record);
    changes.push(...applied.changes);
  }
  // A replacement needs consent, and deletes nothing that protection guards.
  checked.deletes = changes.some(({ losesData }) => losesData);
  const replacedBy = replacementsIn({
    wanted: record.desired.machines,
    latest: seen,
    items: itemsById(record),
  });
  const replaced = needs.flatMap(replacedBy);
  payload.lookups.shownReplaced = replaced.map(({ machine, disk }) => (disk ?? machine).platformId);
  changes.unshift(...replaced.map(replacementLine));
  return { checked: { ...checked, permits: permitsOf(goal) }, changes, goal, seen };
}

/** Two parts of a plan can each have a value in the same field, such as `properties.key`. */
function joined(earlier: Record<string, string> = {}, more: Record<string, string> = {}) {
  const all = { ...earlier };
  for (const [field, value] of Object.entries(more))
    all[(all[field] ?? value) === value ? field : `${field} ${Object.keys(all).length}`] = value;
  return all;
}

async function aimsOf(
  services: Services,
  { record }: ValidatedRequest,
  request: Convergence,
  seen: Observation,
  desiredSpec: DesiredSpec,
) {
  const adapter = adapterFor(services, record);
  if (request.action === 'apply') {
    const { spec } = request;
    checkNothingIsReplaced(revised(record, { observed: { latest: seen } }), spec, desiredSpec);
    checkNoImportIsMadeTwice(record, spec, desiredSpec, seen.machines);
    if (spec.schedule) await requireSchedule(services, spec.schedule, 'schedule');
    // A machine that has to be made again is made as it was, except as the file now says.
    const machineSpecs = spec.machines?.map((machineSpec) => {
      const made = madeFrom(desiredSpec, machineSpec.name);
      return { ...(made?.image && settingsIn(made, fixedAtCreation)), ...machineSpec };
    });
    // What an imported template was given is not known and cannot change, so it is taken as the file has it.
    const isTakenAsGiven = !desiredSpec.spec && whyUnsupported(record, 'update-inputs') !== undefined;
    const inputs = isTakenAsGiven
      ? undefined
      : inputsToChange(desiredSpec, spec, manifestOf(record.platform)?.nestsInputs ?? false);
    if (!inputs) checkNamesNoLostMachine(spec, record, seen);
    return { machineSpecs, inputs };
  }

  const { aim, linesLeft } = request.lines
    ? leaveOtherLines(asSeen(record, seen, services.clock.now()), request.lines)
    : { aim: record };
  const lost = aim.desired.machines.filter(
    (wanted) => !seen.machines.some(({ platformId }) => platformId === wanted.platformId),
  );
  const needsUpdate = seen.exists && lost.length > 0 && !record.listsMachines;
  const inputs = needsUpdate ? adapter.inputsToRebuild?.(lost, aim.desired.machines) : undefined;
  if (needsUpdate && !inputs)
    throw cannotRepair(`Only its template can make ${lost[0]?.name ?? ''} again`, record);
  return {
    machineSpecs: seen.exists ? specsToRepair(aim, seen.machines, desiredSpec) : [],
    inputs,
    linesLeft,
  };
}

/** The action that would make this change by itself. */
export function asAction(change: Change): ActionRequest | undefined {
  switch (change.kind) {
    case 'resize': {
      const { name: size, cpus, memoryMb } = change.to;
      return {
        action: 'resize',
        machines: [change.machine.platformId],
        ...(size ? { size } : { cpus, memoryMb }),
      };
    }
    case 'add-disk': {
      const { name, sizeGb, keep, constraints, properties } = change;
      return { action: 'add-disk', name, sizeGb, keep, constraints, properties };
    }
    case 'grow-disk':
      return { action: 'grow-disk', disk: change.disk.platformId, sizeGb: change.sizeGb };
    case 'delete-disk':
      return { action: 'remove-disk', disk: change.disk.platformId };
    case 'delete-machine':
      return { action: 'remove-machines', machines: [change.machine.platformId] };
    default:
      return undefined;
  }
}
