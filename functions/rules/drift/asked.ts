// What a request asked for is wanted once it has succeeded, even if it found nothing to do.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { DriftLine, WantedMachine } from '../../../model/drift.ts';
import type { Machine } from '../../../model/observation.ts';
import type { DeploymentSpec, MachineSpec, SizeSpec } from '../../../model/spec.ts';
import { sameName } from '../goals/context.ts';
import { machinesInFile, machinesMatching } from '../goals/select.ts';
import { revised } from '../revise.ts';
import { isAbout } from './accept.ts';
import { type Difference, differencesOf } from './compare.ts';
import {
  byId,
  editWanted,
  sizeFields,
  wantMachines,
  withDisksOf,
  withFieldsOf,
  withWanted,
} from './wanted.ts';

function named({ observed }: DeploymentRecord, names?: string[]): Machine[] {
  const machines = observed.latest?.machines ?? [];
  return names?.flatMap((name) => machinesMatching(name, machines)) ?? machines;
}

export function wantPower(record: DeploymentRecord, names: string[] | undefined): DeploymentRecord {
  const isAutomatic = !!record.work.queue[0]?.scheduledTask;
  return editWanted(record, named(record, names), (wanted, { power }) => ({
    ...wanted,
    power: wanted.power && power,
    standby: isAutomatic ? wanted.standby : wanted.standby && (power === 'on' ? 'on' : 'off'),
  }));
}

export function wantSizes(
  record: DeploymentRecord,
  names: string[] | undefined,
  asked: SizeSpec,
): DeploymentRecord {
  return wantMachines(record, named(record, names), (wanted, machine) => withSizeOf(wanted, machine, asked));
}

/** `meant` is the disk's name or its platform id. */
export function wantDisk(
  record: DeploymentRecord,
  names: string[] | undefined,
  meant: string,
): DeploymentRecord {
  return editWanted(record, named(record, names), (wanted, machine) =>
    withDisksOf(wanted, machine, ({ name, platformId }) => platformId === meant || sameName(name, meant)),
  );
}

/** `linesLeft` is the drift that the repair was not asked to put right. */
export function wantRepairedDisks(record: DeploymentRecord, linesLeft: DriftLine[]): DeploymentRecord {
  const isLeft = ({ line }: Difference) => linesLeft.some((left) => isAbout(left, line));
  const left = new Set(
    differencesOf(record)
      .filter(isLeft)
      .map(({ diskId }) => diskId),
  );
  return editWanted(record, named(record), (wanted, machine) => {
    const repaired = wanted.disks.filter(({ platformId }) => !left.has(platformId));
    // A disk that has been made again has its old name and a new id.
    return withDisksOf(wanted, machine, ({ name, platformId }) =>
      repaired.some((disk) => disk.platformId === platformId || sameName(disk.name, name)),
    );
  });
}

/** Also notes what the file has, since only what was in a file is ever taken away for not being in one. */
export function wantFile(record: DeploymentRecord, spec: DeploymentSpec): DeploymentRecord {
  const { listsMachines, desired } = record;
  if (!spec.machines && listsMachines) return record;
  const [machines, specs] = [named(record), spec.machines ?? []];
  const [present, before] = [byId(machines), new Map(Object.entries(desired.declared))];

  const staying = desired.machines.filter(
    ({ name, platformId }) => present.has(platformId) || !listsMachines || !before.has(name.toLowerCase()),
  );
  const asFiled = editWanted(
    wantMachineSpecs(withWanted(record, staying), specs),
    machines,
    (wanted, machine) => {
      const hadDisks = before.get(wanted.name.toLowerCase()) ?? [];
      return withDisksOf(wanted, machine, ({ name }) => hadDisks.includes(name.toLowerCase()));
    },
  );
  const declared = specs.flatMap(({ name, disks = [] }) =>
    machinesInFile(name, machines).map(
      (machine) => [machine.name.toLowerCase(), disks.map((disk) => disk.name.toLowerCase())] as const,
    ),
  );
  return revised(asFiled, { desired: { declared: Object.fromEntries(declared) } });
}

export function wantMachineSpecs(record: DeploymentRecord, specs: MachineSpec[]): DeploymentRecord {
  return specs.reduce(
    (next, spec) =>
      wantMachines(next, machinesInFile(spec.name, named(record)), (wanted, machine) =>
        withSpec(wanted, machine, spec),
      ),
    record,
  );
}

function withSpec(wanted: WantedMachine, machine: Machine, spec: MachineSpec): WantedMachine {
  const { power, disks = [] } = spec;
  const settings: WantedMachine = {
    ...withSizeOf(wanted, machine, spec),
    // A schedule or an expiry may be outranking the file, and what they did is not drift when they end.
    ...(power && { power: machine.power }),
    standby: power === 'off' ? 'off' : undefined,
  };
  return withDisksOf(settings, machine, ({ name }) => disks.some((disk) => sameName(disk.name, name)));
}

function withSizeOf(wanted: WantedMachine, machine: Machine, asked: SizeSpec): WantedMachine {
  // Where sizes have names, the name and the numbers change together.
  const isNamed =
    asked.size !== undefined || (machine.size !== undefined && (asked.cpus ?? asked.memoryMb) !== undefined);
  return withFieldsOf(
    wanted,
    machine,
    sizeFields.filter((field) => isNamed || asked[field] !== undefined),
  );
}
