// A deployment as it is now, in the terms of its offering.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Inputs } from '../../../model/fields.ts';
import type { Offering } from '../../../model/offering.ts';
import { Refusal } from '../../../model/problem.ts';
import type { DeploymentSpec, MachineSpec } from '../../../model/spec.ts';
import { formatPath } from '../../../model/validate.ts';
import type { DesiredSpec } from '../files/made-from.ts';
import { sameName } from '../goals/context.ts';
import { machinesInFile } from '../goals/select.ts';
import { withoutSecretInputs } from '../operations/redaction.ts';
import { defaultsOf, inputsFor } from './inputs.ts';
import { sourceInputsOf } from './limits.ts';
import { filledIn, type Json, type Path, placeholdersIn, textOf, valueAt } from './placeholders.ts';
import { specWith, withFile } from './render.ts';

const SOURCE_INPUTS = /^(catalog\.inputs|blueprint\.inputs|template\.parameters)\./;
const SIZE = /^machines\[\d+]\.(cpus|memoryMb|size|disks\[\d+]\.sizeGb)$/;

/** Its inputs as they were last given, except where an action has since changed what one stands for. */
export function presentInputs(
  offering: Offering,
  record: DeploymentRecord,
  desiredSpec: DesiredSpec,
): Inputs {
  const given = { ...defaultsOf(offering), ...desiredSpec.offeringInputs };
  const spec = filledIn(offering.spec, given);
  const changed = placeholdersIn(offering.spec).flatMap(({ input, path, place }) => {
    const value = SOURCE_INPUTS.test(formatPath(path))
      ? valueAt(desiredSpec.inputs, path.slice(2))
      : wantedAt(path, spec, record);
    return place === 'whole' && value !== undefined && value !== given[input]
      ? [[input, value] as const]
      : [];
  });
  return { ...given, ...Object.fromEntries(changed) };
}

function wantedAt(path: Path, spec: Json, { desired, observed }: DeploymentRecord): Json | undefined {
  if (!SIZE.test(formatPath(path))) return undefined;
  const nameAt = (depth: number) => textOf(valueAt(spec, [...path.slice(0, depth), 'name']));
  const [machine] = machinesInFile(nameAt(2), observed.latest?.machines ?? []);
  const wanted = desired.machines.find(({ platformId }) => platformId === machine?.platformId);
  if (path[2] === 'disks') return wanted?.disks.find(({ name }) => sameName(name, nameAt(4)))?.sizeGb;
  return valueAt(wanted, path.slice(2));
}

/** The offering's inputs behind a change to those of its source. `ordered` are the ones that a file gives. */
export function inputsBehind(changed: Inputs, offering: Offering, ordered: Inputs = {}): Inputs {
  return Object.fromEntries(
    placeholdersIn(sourceInputsOf(offering)).flatMap(({ input, path, place }) => {
      const value = valueAt(changed, path);
      const own = place === 'whole' ? value : ordered[input];
      return value === undefined || own === undefined ? [] : [[input, own]];
    }),
  );
}

/** The exported file with the offering in place of what that decides, unless no inputs describe the deployment any more. */
export function asOrdered(
  exported: DeploymentSpec,
  offering: Offering,
  record: DeploymentRecord,
  desiredSpec: DesiredSpec,
  secrets: string[],
): DeploymentSpec {
  const { name, team, tags, schedule, waitFor } = exported;
  const file = { name, team, tags, schedule, protected: exported.protected, waitFor };
  const inputs = presentInputs(offering, record, desiredSpec);
  try {
    const spec = withFile(specWith(offering, name, inputsFor(offering, inputs).inputs), file);
    const hasItsTags = Object.keys(spec.tags ?? {}).length === Object.keys(tags ?? {}).length;
    const hasItsMachines = (spec.machines ?? []).every((entry) => isThere(entry, record));
    if (
      !hasItsTags ||
      !hasItsMachines ||
      spec.schedule !== schedule ||
      Boolean(spec.protected) !== Boolean(file.protected)
    )
      return exported;
  } catch (error) {
    if (error instanceof Refusal) return exported;
    throw error;
  }
  const open = Object.entries(withoutSecretInputs(inputs, secrets)).filter(
    ([input]) => !offering.inputs[input]?.writeOnly,
  );
  return { ...file, offering: { name: record.offering?.name ?? '', inputs: Object.fromEntries(open) } };
}

function isThere(entry: MachineSpec, { observed }: DeploymentRecord): boolean {
  const machines = machinesInFile(entry.name, observed.latest?.machines ?? []);
  return (
    machines.length > 0 &&
    machines.every(
      (machine) =>
        (['cpus', 'memoryMb', 'size', 'power'] as const).every(
          (field) => entry[field] === undefined || entry[field] === machine[field],
        ) &&
        (entry.disks ?? []).every(({ name, sizeGb }) =>
          machine.disks.some((disk) => sameName(disk.name, name) && disk.sizeGb === sizeGb),
        ),
    )
  );
}
