// What a deployment was made from, and what a later file may change of that.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Inputs } from '../../../model/fields.ts';
import type { Machine } from '../../../model/observation.ts';
import { invalidFields, Refusal } from '../../../model/problem.ts';
import type { Remedy } from '../../../model/remedy.ts';
import {
  type DeploymentSpec,
  diskSettings,
  fixedAtCreation,
  inputsIn,
  sourceOf,
} from '../../../model/spec.ts';
import { digest } from '../digest.ts';
import { sameName } from '../goals/context.ts';
import { machinesInFile } from '../goals/select.ts';
import { type DesiredSpec, diskMadeWith, madeFrom } from './made-from.ts';
import type { StoredSpec } from '../../../model/records/payload.ts';

interface Named {
  name: string;
}

export function inputsPath({ catalog, template }: DeploymentSpec): string {
  return template ? 'template.parameters' : `${catalog ? 'catalog' : 'blueprint'}.inputs`;
}

const asGroup = (value: unknown) => Inputs.safeParse(value).data;

/** vRA 7 nests a component's inputs under its name, and each of those stays unless it is given. */
export function withInputs(before: Inputs, changes: Inputs): Inputs {
  const merged = Object.entries(changes).map(([name, value]): [string, Inputs[string]] => {
    const [was, is] = [asGroup(before[name]), asGroup(value)];
    return [name, was && is ? { ...was, ...is } : value];
  });
  return { ...before, ...Object.fromEntries(merged) };
}

/** `2` and `"2"` are one value, since an input gets its declared type before it is sent. */
export function isSame(a: unknown, b: unknown): boolean {
  const asText = (value: unknown) =>
    JSON.parse(JSON.stringify(value ?? null), (_, leaf: unknown) =>
      typeof leaf === 'number' || typeof leaf === 'boolean' ? String(leaf) : leaf,
    ) as unknown;
  return digest(asText(a)) === digest(asText(b));
}

/** With `isNested`, only what differs within a group is given. */
export function changedInputs(before: Inputs, now: Inputs, isNested: boolean): Inputs | undefined {
  const changed = Object.entries(now).flatMap(([name, value]): [string, Inputs[string]][] => {
    const [was, is] = [asGroup(before[name]), asGroup(value)];
    const inner =
      isNested && was && is ? changedInputs(was, is, false) : isSame(before[name], value) ? undefined : value;
    return inner === undefined ? [] : [[name, inner]];
  });
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}

/** What a file changes. One that still says what it did before a hook set something else changes nothing of that. */
export function inputsToChange(
  { inputs, replacedByHooks = {} }: DesiredSpec,
  spec: DeploymentSpec,
  isNested: boolean,
): Inputs | undefined {
  const changed = changedInputs(inputs, inputsIn(spec), isNested);
  return changed && changedInputs(withInputs(inputs, replacedByHooks), changed, isNested);
}

export function withInputsChanged(stored: StoredSpec, changed: Inputs): StoredSpec {
  const { inputs, replacedByHooks } = stored;
  return {
    ...stored,
    inputs: withInputs(inputs, changed),
    replacedByHooks: replacedByHooks && withInputs(replacedByHooks, changed),
  };
}

/** A machine is never replaced implicitly. What is not known of an imported one is taken as the file has it. */
export function checkNothingIsReplaced(
  record: DeploymentRecord,
  spec: DeploymentSpec,
  desiredSpec: DesiredSpec,
): void {
  const { name, listsMachines, observed } = record;
  function check(path: string, was: unknown, is: unknown, advice: string, remedy?: Remedy): void {
    if (is === undefined || isSame(was, is)) return;
    const message = `This cannot change once it has been made${typeof was === 'string' && was.length < 100 && !path.endsWith('userData') ? `, where it is "${was}"` : ''}. ${advice}`;
    throw new Refusal('unsupported', `${path}: ${message}`, { errors: [{ path, message }], remedy });
  }
  const anew = `Nothing is replaced implicitly: give the file another name to make a second deployment, or destroy ${name} first.`;

  check('endpoint', record.endpoint, spec.endpoint, anew);
  check('placement', record.placement, spec.placement, anew);
  check('team', record.team, spec.team, 'A file does not move it.', {
    kind: 'set-team',
    params: { deployment: name, team: spec.team ?? '' },
  });
  const kind = (['catalog', 'blueprint', 'template'] as const).find((source) => spec[source]);
  const hasNoSource = listsMachines || observed.inventory.some(({ standsAlone }) => standsAlone);
  if (kind && (hasNoSource || (desiredSpec.spec && !desiredSpec.spec[kind]))) check(kind, null, true, anew);
  if (desiredSpec.spec && sourceOf(desiredSpec.spec)) {
    const { catalog, blueprint, template } = desiredSpec.spec;
    check('catalog.item', catalog?.item, spec.catalog?.item, anew);
    check('blueprint.name', blueprint?.name, spec.blueprint?.name, anew);
    const version = (catalog ?? blueprint)?.version;
    check(
      `${kind ?? ''}.version`,
      version,
      (spec.catalog ?? spec.blueprint)?.version,
      `${version ? 'Put the old version back.' : 'The deployment was made without a version, so leave it out.'} ${anew}`,
    );
    check('template', template?.content, spec.template?.content, anew);
  }

  spec.machines?.forEach((machineSpec, index) => {
    const [machine] = machinesInFile(machineSpec.name, observed.latest?.machines ?? []);
    const isItsEntry = ({ name }: Named) => machinesInFile(name, machine ? [machine] : []).length > 0;
    const made = listsMachines
      ? madeFrom(desiredSpec, (machine ?? machineSpec).name)
      : desiredSpec.spec?.machines?.find(isItsEntry);
    const advice =
      'A machine is never replaced implicitly: add one under a new name, and then take this one out.';
    for (const field of fixedAtCreation) {
      if (machine && (made ?? (desiredSpec.spec && !listsMachines)))
        check(`machines[${index}].${field}`, made?.[field], machineSpec[field], advice);
    }
    machineSpec.disks?.forEach((disk, position) => {
      const present = machine?.disks.find((other) => sameName(other.name, disk.name));
      const item = observed.inventory.find(({ platformId }) => platformId === present?.platformId);
      // What a disk that was imported or brought back was made with is not known.
      const isMadeHere = machine && item?.named && item.rootOperationId && !item.returnedAfter;
      const first = isMadeHere ? diskMadeWith(desiredSpec, machine.name, disk.name) : undefined;
      for (const field of first ? diskSettings : [])
        check(
          `machines[${index}].disks[${position}].${field}`,
          first?.[field],
          disk[field],
          'Add a disk under a new name.',
        );
    });
  });
}

/** A platform can add to the name that a machine or a disk was asked for by. A file with the short name would make it twice. */
export function checkNoImportIsMadeTwice(
  { name: deployment, listsMachines, desired }: DeploymentRecord,
  { machines: machineSpecs = [] }: DeploymentSpec,
  desiredSpec: DesiredSpec,
  present: Machine[],
): void {
  if (desiredSpec.spec) return;
  /** `known` are those that a file had before, or that Tenure named itself. */
  function check(path: string, listed: Named[], existing: Named[], known: string[]): void {
    const isAmong = (things: Named[], { name }: Named) => things.some((other) => sameName(other.name, name));
    const unlisted = existing.filter(
      (each) => !isAmong(listed, each) && !known.includes(each.name.toLowerCase()),
    );
    listed.forEach((entry, index) => {
      const alike = unlisted.find(({ name }) =>
        name.toLowerCase().startsWith(`${entry.name.toLowerCase()}-`),
      );
      if (!alike || isAmong(existing, entry)) return;
      throw invalidFields(
        [
          {
            path: `${path}[${index}].name`,
            message: `If this is ${alike.name}, use that name. To add another, list both.`,
          },
        ],
        { kind: 'export', params: { deployment } },
      );
    });
  }

  if (listsMachines)
    check('machines', machineSpecs, present, [
      ...Object.keys(desired.declared),
      ...desiredSpec.machines.map(({ name }) => name.toLowerCase()),
    ]);
  const declaredDisks = new Map(Object.entries(desired.declared));
  machineSpecs.forEach(({ name, disks = [] }, index) => {
    for (const machine of machinesInFile(name, present)) {
      const existing = machine.disks.filter(({ boot, foreign }) => !boot && !foreign);
      check(`machines[${index}].disks`, disks, existing, declaredDisks.get(machine.name.toLowerCase()) ?? []);
    }
  });
}
