// An action may do to a deployment what other inputs of its offering would have done, and may make it smaller.
import type { ActionRequest, RequestTo } from '../../../model/actions.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Inputs } from '../../../model/fields.ts';
import type { Machine } from '../../../model/observation.ts';
import type { Offering } from '../../../model/offering.ts';
import type { Lookups } from '../../../model/records/payload.ts';
import { Refusal } from '../../../model/problem.ts';
import { diskSettings } from '../../../model/spec.ts';
import { formatPath } from '../../../model/validate.ts';
import { isSame } from '../files/desired-spec.ts';
import { sameName } from '../goals/context.ts';
import { machinesMatching } from '../goals/select.ts';
import { complaintAbout } from './inputs.ts';
import { filledIn, inputAt, isGroup, type Json, type Path, textOf, valueAt } from './placeholders.ts';

export interface Bounds {
  record: DeploymentRecord;
  offering: Offering;
  /** The offering's inputs, as they are now. */
  inputs: Inputs;
  lookups: Lookups;
}

export function pastLimits({ record }: Bounds, path: string, message: string): Refusal {
  const detail = `${record.name} is held to the offering ${record.offering?.name ?? ''}. ${path}: ${message}`;
  return new Refusal('forbidden', detail, { errors: [{ path, message }] });
}

export function checkWithinOffering(request: ActionRequest, bounds: Bounds): void {
  switch (request.action) {
    case 'resize':
      for (const target of targetsOf(request.machines, bounds)) checkResize(request, target, bounds);
      break;
    case 'add-disk':
      for (const target of targetsOf(request.machines, bounds)) checkAddDisk(request, target, bounds);
      break;
    case 'attach-disk': {
      const { name = '', sizeGb = 0 } = bounds.lookups.keptDisks?.[request.disk] ?? {};
      for (const target of targetsOf(request.machines, bounds))
        checkDisk(request.name ?? name, sizeGb, target, bounds);
      break;
    }
    case 'grow-disk':
      checkGrowDisk(request, bounds);
      break;
    case 'add-machines':
      throw pastLimits(
        bounds,
        'machines',
        'The offering decides which machines there are. Apply a file that names the offering.',
      );
    case 'update-inputs':
      inputsAfter(request.inputs, bounds);
      break;
    case 'run':
      if (bounds.lookups.additions?.length !== 0)
        throw pastLimits(bounds, 'name', 'Tenure cannot tell whether this action stays within its limits.');
      break;
    default:
  }
}

interface Target {
  /** Unknown until it is made. */
  machine?: Machine;
  /** What the offering says of it, with its placeholders. */
  entry?: Json;
}

function targetsOf(names: string[] | undefined, bounds: Bounds): Target[] {
  const all = bounds.record.observed.latest?.machines ?? [];
  const entries = listAt(bounds.offering.spec, 'machines', bounds);
  const ofMachine = (machine: Machine) => ({
    machine,
    entry: entries.find((entry) => machinesMatching(nameOf(entry, bounds), all).includes(machine)),
  });
  if (!names && all.length > 0) return all.map(ofMachine);
  if (!names) return entries.length > 0 ? entries.map((entry) => ({ entry })) : [{}];
  return names.flatMap((name): Target[] => {
    const found = machinesMatching(name, all);
    return found.length > 0
      ? found.map(ofMachine)
      : [{ entry: entries.find((entry) => sameName(nameOf(entry, bounds), name)) }];
  });
}

function listAt(group: Json | undefined, field: string, { inputs }: Bounds): Json[] {
  const written = valueAt(group, [field]) ?? [];
  const list = inputAt(written) === undefined ? written : filledIn(written, inputs);
  return Array.isArray(list) ? list : [];
}

function nameOf(entry: Json, { inputs }: Bounds): string {
  return textOf(filledIn(valueAt(entry, ['name']) ?? '', inputs));
}

function checkResize(request: RequestTo<'resize'>, { machine, entry }: Target, bounds: Bounds): void {
  const [{ size }, ownSize] = [request, valueAt(entry, ['size'])];
  if (size && ownSize !== undefined) {
    checkValue('size', ownSize, size, bounds);
    return;
  }
  const numbers = size ? (bounds.lookups.sizes?.[size] ?? {}) : request;
  for (const field of ['cpus', 'memoryMb'] as const) {
    const asked = numbers[field];
    if (asked !== undefined)
      checkAmount(size ? 'size' : field, valueAt(entry, [field]), asked, machine?.[field], bounds);
  }
}

function checkAddDisk(request: RequestTo<'add-disk'>, target: Target, bounds: Bounds): void {
  checkDisk(request.name, request.sizeGb, target, bounds);
  const disk = diskOf(target, request.name, bounds);
  for (const field of diskSettings) {
    const asked = request[field];
    if (asked) checkValue(field, valueAt(disk, [field]) ?? null, asked, bounds);
  }
}

function checkGrowDisk({ machines, disk, sizeGb }: RequestTo<'grow-disk'>, bounds: Bounds): void {
  const holders = targetsOf(machines, bounds).map((target) => ({
    target,
    own: target.machine?.disks.find(({ name, platformId }) => platformId === disk || sameName(name, disk)),
  }));
  const found = holders.filter(({ own }) => own);
  for (const { target, own } of found.length > 0 ? found : holders)
    checkDisk(own?.name ?? disk, sizeGb, target, bounds);
}

function diskOf({ entry }: Target, name: string, bounds: Bounds): Json {
  const disk = listAt(entry, 'disks', bounds).find((each) => sameName(nameOf(each, bounds), name));
  if (!disk) throw pastLimits(bounds, 'disk', `The offering has no disk "${name}" to add or to grow.`);
  return disk;
}

function checkDisk(name: string, sizeGb: number, target: Target, bounds: Bounds): void {
  checkAmount('sizeGb', valueAt(diskOf(target, name, bounds), ['sizeGb']), sizeGb, undefined, bounds);
}

/** An input's range or, where there is none, what the offering or else the machine has. */
function checkAmount(
  path: string,
  written: Json | undefined,
  asked: number,
  present: number | undefined,
  bounds: Bounds,
): void {
  if (written !== undefined && inputAt(written) !== undefined) {
    checkValue(path, written, asked, bounds);
    return;
  }
  const most = written === undefined ? present : Number(filledIn(written, bounds.inputs));
  if (most !== undefined && asked <= most) return;
  const advice = written === undefined ? ' For more, change the offering’s inputs.' : '';
  throw pastLimits(
    bounds,
    path,
    most === undefined ? `The offering does not set this.${advice}` : `Must be at most ${most}.${advice}`,
  );
}

function checkValue(path: string, written: Json, asked: Json, bounds: Bounds): void {
  const input = bounds.offering.inputs[inputAt(written) ?? ''];
  const complaint = input
    ? complaintAbout(input, asked)
    : !isSame(filledIn(written, bounds.inputs), asked) && 'The offering fixes this value.';
  if (complaint) throw pastLimits(bounds, path, complaint);
}

/** What the offering gives its catalog item, blueprint or template, with its placeholders. */
export function sourceInputsOf({ spec }: Offering): Json | undefined {
  return (
    valueAt(spec, ['catalog', 'inputs']) ??
    valueAt(spec, ['blueprint', 'inputs']) ??
    valueAt(spec, ['template', 'parameters'])
  );
}

/**
 * The offering's inputs once its source has been given these. `onUnset` decides about one that the offering does
 * not set, which by default is refused.
 */
export function inputsAfter(given: Inputs, bounds: Bounds, onUnset?: (path: string) => void): Inputs {
  const after = { ...bounds.inputs };
  function take(written: Json | undefined, asked: Json, path: Path): void {
    if (isGroup(asked) && isGroup(written)) {
      for (const [name, value] of Object.entries(asked))
        take(valueAt(written, [name]), value, [...path, name]);
    } else if (written === undefined) {
      if (!onUnset) throw pastLimits(bounds, formatPath(path), 'The offering does not let this be set.');
      onUnset(formatPath(path));
    } else {
      checkValue(formatPath(path), written, asked, bounds);
      const input = inputAt(written);
      if (input) after[input] = asked;
    }
  }
  take(sourceInputsOf(bounds.offering) ?? {}, given, ['inputs']);
  return after;
}
