// What a request asked for is wanted once it has succeeded, even if it found nothing to do.
import type { DriftLine, WantedMachine } from '../../../model/drift.ts';
import type { Machine } from '../../../model/observation.ts';
import type { DeploymentRecord } from '../../../model/records.ts';
import type { DeploymentSpec, MachineSpec, SizeSpec } from '../../../model/spec.ts';
import { sameName } from '../goals/context.ts';
import { machinesInFile, machinesMatching } from '../goals/select.ts';
import { isAbout } from './accept.ts';
import { type Difference, differencesOf } from './compare.ts';
import { byId, copyFields, sizeFields, wantDisks, wantMachine } from './wanted.ts';

function named({ observed }: DeploymentRecord, names: string[] | undefined): Machine[] {
  const machines = observed?.machines ?? [];
  return names?.flatMap((name) => machinesMatching(name, machines)) ?? machines;
}

function wantedOf({ wanted }: DeploymentRecord, machine: Machine): WantedMachine[] {
  return wanted.filter(({ platformId }) => platformId === machine.platformId);
}

export function wantPower(record: DeploymentRecord, names: string[] | undefined): void {
  for (const machine of named(record, names))
    for (const wanted of wantedOf(record, machine)) {
      wanted.power &&= machine.power;
      if (!record.queue[0]?.duty) wanted.standby &&= machine.power === 'on' ? 'on' : 'off';
    }
}

export function wantSizes(record: DeploymentRecord, names: string[] | undefined, asked: SizeSpec): void {
  for (const machine of named(record, names)) wantSize(record, machine, asked);
}

/** `meant` is the disk's name or its platform id. */
export function wantDisk(record: DeploymentRecord, names: string[] | undefined, meant: string): void {
  for (const machine of named(record, names))
    for (const wanted of wantedOf(record, machine))
      wantDisks(wanted, machine, ({ name, platformId }) => platformId === meant || sameName(name, meant));
}

/** `linesLeft` is the drift that the repair was not asked to put right. */
export function wantRepairedDisks(record: DeploymentRecord, linesLeft: DriftLine[]): void {
  const isLeft = ({ line }: Difference) => linesLeft.some((left) => isAbout(left, line));
  const left = new Set(
    differencesOf(record)
      .filter(isLeft)
      .map(({ diskId }) => diskId),
  );
  for (const machine of named(record, undefined))
    for (const wanted of wantedOf(record, machine)) wantSameDisks(wanted, machine, left);
}

/** Also notes what the file has, since only what was in a file is ever taken away for not being in one. */
export function wantFile(record: DeploymentRecord, { machines: wishes }: DeploymentSpec): void {
  if (!wishes && record.listsMachines) return;
  const machines = record.observed?.machines ?? [];
  const present = byId(machines);
  const wasDeclared = ({ name }: { name: string }) => Object.hasOwn(record.declared, name.toLowerCase());
  record.wanted = record.wanted.filter(
    (wanted) => present.has(wanted.platformId) || !record.listsMachines || !wasDeclared(wanted),
  );
  wantWishes(record, wishes ?? []);

  const declared = (wishes ?? []).flatMap(({ name, disks = [] }) =>
    machinesInFile(name, machines).map(
      (machine) => [machine.name.toLowerCase(), disks.map((disk) => disk.name.toLowerCase())] as const,
    ),
  );
  const before = record.declared;
  record.declared = Object.fromEntries(declared);
  for (const wanted of record.wanted) {
    const [machine, key] = [present.get(wanted.platformId), wanted.name.toLowerCase()];
    const hadDisks = Object.hasOwn(before, key) ? (before[key] ?? []) : [];
    if (machine) wantDisks(wanted, machine, ({ name }) => hadDisks.includes(name.toLowerCase()));
  }
}

export function wantWishes(record: DeploymentRecord, wishes: MachineSpec[]): void {
  for (const wish of wishes) {
    for (const machine of machinesInFile(wish.name, record.observed?.machines ?? [])) {
      const wanted = wantSize(record, machine, wish);
      // A schedule or an expiry may be outranking the file, and what they did is not drift when they end.
      if (wish.power) wanted.power = machine.power;
      wanted.standby = wish.power === 'off' ? 'off' : undefined;
      wantDisks(wanted, machine, ({ name }) => (wish.disks ?? []).some((disk) => sameName(disk.name, name)));
    }
  }
}

function wantSize(record: DeploymentRecord, machine: Machine, asked: SizeSpec) {
  const wanted = wantMachine(record, machine);
  // Where sizes have names, the name and the numbers change together.
  const isNamed =
    asked.size !== undefined || (machine.size !== undefined && (asked.cpus ?? asked.memoryMb) !== undefined);
  copyFields(
    wanted,
    machine,
    sizeFields.filter((field) => isNamed || asked[field] !== undefined),
  );
  return wanted;
}

/** A disk that has been made again has its old name and a new id. */
function wantSameDisks(wanted: WantedMachine, machine: Machine, exceptIds: Set<string | undefined>): void {
  const disks = wanted.disks.filter(({ platformId }) => !exceptIds.has(platformId));
  wantDisks(wanted, machine, ({ name, platformId }) =>
    disks.some((disk) => disk.platformId === platformId || sameName(disk.name, name)),
  );
}
