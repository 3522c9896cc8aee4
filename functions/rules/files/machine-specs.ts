// A deployment's machines, written as a file would have them.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { DriftLine, DriftLineName, WantedMachine } from '../../../model/drift.ts';
import { Name } from '../../../model/fields.ts';
import type { Machine } from '../../../model/observation.ts';
import { orderSettings } from '../../../model/order.ts';
import { Refusal } from '../../../model/problem.ts';
import { type DeploymentSpec, type MachineSpec, openSettings, settingsIn } from '../../../model/spec.ts';
import { linesNamed, wantDifference } from '../drift/accept.ts';
import { among, differencesOf, driftOf } from '../drift/compare.ts';
import { byId } from '../drift/wanted.ts';
import { itemsById } from '../inventory/inventory.ts';
import { machinesMatching } from '../goals/select.ts';
import { specsWithOrder } from '../order/entries.ts';
import { powerIsOverruled } from '../status/status.ts';
import { type DesiredSpec, diskMadeWith, madeFrom } from './made-from.ts';
import { withoutSecretInputs } from '../operations/redaction.ts';

function settingsOf({
  size,
  cpus,
  memoryMb,
  power,
}: Pick<WantedMachine, 'size' | 'cpus' | 'memoryMb' | 'power'>) {
  return {
    ...(size ? { size } : { cpus, memoryMb }),
    power: power === 'on' || power === 'off' ? power : undefined,
  };
}

/** What puts drift right. A lost machine is among them only where Tenure itself makes machines. */
export function specsToRepair(
  record: DeploymentRecord,
  present: Machine[],
  desiredSpec: DesiredSpec,
): MachineSpec[] {
  const [machines, items] = [byId(present), itemsById(record)];
  return record.desired.machines.flatMap((wanted): MachineSpec[] => {
    const { name, platformId } = wanted;
    const machine = machines.get(platformId);
    const made = madeFrom(desiredSpec, name);
    if (!machine && !record.listsMachines) return [];
    if (!machine && !made)
      throw cannotRepair(`Tenure did not make ${name}, and does not know its image`, record);

    const disks = wanted.disks.map(({ name, platformId, sizeGb }) => {
      const settings = diskMadeWith(desiredSpec, wanted.name, name);
      return { name, sizeGb, keep: items.get(platformId)?.keep, ...settings };
    });
    const grown = machine?.disks.find((disk) =>
      wanted.disks.some(({ platformId, sizeGb }) => platformId === disk.platformId && sizeGb < disk.sizeGb),
    );
    if (grown)
      throw cannotRepair(`The disk ${grown.name} of ${name} was grown, and a disk cannot shrink`, record);
    if (machine) return [{ name, ...settingsOf(wanted), disks }];
    // A new machine has a boot disk of its own. Its place in the order is the record's, which may be newer.
    const dataDisks = disks.filter((_, index) => items.get(wanted.disks[index]?.platformId ?? '')?.named);
    return [
      {
        ...made,
        ...settingsIn(undefined, orderSettings),
        name,
        size: undefined,
        ...settingsOf(wanted),
        disks: dataDisks,
      },
    ];
  });
}

/** The record as it would be if the drift that a repair does not name were wanted, and those lines. */
export function leaveOtherLines(
  record: DeploymentRecord,
  names: DriftLineName[],
): { aim: DeploymentRecord; linesLeft?: DriftLine[] } {
  const isNamed = among(linesNamed(names, driftOf(record)));
  const others = differencesOf(record).filter(({ line }) => !isNamed(line));
  return { aim: others.reduce(wantDifference, record), linesLeft: others.map(({ line }) => line) };
}

export function cannotRepair(why: string, { name }: DeploymentRecord): Refusal {
  return new Refusal('unsupported', `${why}.`, {
    remedy: { kind: 'accept-drift', params: { deployment: name } },
  });
}

/** A file that plans as no change. It has nothing that may be secret: no user data, parameters or secure inputs. */
export function specOf(
  record: DeploymentRecord,
  desiredSpec: DesiredSpec,
  secrets: string[],
): DeploymentSpec {
  const { name, endpoint, placement, team, listsMachines, desired, observed } = record;
  const { waitFor } = desired;
  const { catalog, blueprint, template } = desiredSpec.spec ?? {};
  const inputs = withoutSecretInputs(desiredSpec.inputs, secrets);
  const [present, wanted] = [observed.latest?.machines ?? [], byId(record.desired.machines)];

  const machines = present
    .filter(({ platformId, stranger }) => !stranger && (!listsMachines || wanted.has(platformId)))
    .map((machine): MachineSpec => {
      const isPowerWanted = wanted.get(machine.platformId)?.power !== undefined && !powerIsOverruled(record);
      const disks = machine.disks
        .filter(
          ({ boot, foreign, stranger, name, sizeGb }) =>
            !boot &&
            !foreign &&
            !stranger &&
            Name.safeParse(name).success &&
            Number.isInteger(sizeGb) &&
            sizeGb > 0,
        )
        .map(({ name, sizeGb, keep }) => ({ name, sizeGb, keep }));
      return {
        name: nameInFile(machine, present),
        ...settingsIn(madeFrom(desiredSpec, machine.name), openSettings),
        ...settingsOf({ ...machine, power: isPowerWanted ? machine.power : undefined }),
        disks: disks.length > 0 ? disks : undefined,
      };
    });
  return {
    ...{ name, endpoint, placement, team, waitFor },
    tags: Object.keys(desired.tags).length > 0 ? desired.tags : undefined,
    schedule: desired.schedule?.name,
    protected: record.desired.protected || undefined,
    catalog: catalog && { ...catalog, inputs },
    blueprint: blueprint && { ...blueprint, inputs },
    template: template && { ...template, parameters: undefined },
    machines: specsWithOrder(machines, record),
  };
}

/** A component's name still holds if the machine is made again. */
function nameInFile(machine: Machine, all: Machine[]): string {
  const names = [machine.component, machine.name].filter((name) => name !== undefined);
  return names.find((name) => machinesMatching(name, all).length === 1) ?? machine.platformId;
}
