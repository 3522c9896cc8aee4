// Needs as a dry run shows them.
import type { ActionName } from '../../../model/actions.ts';
import type { PlannedChange, ReceiptLine } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { asResource, partsOf, type Resource } from '../../../model/observation.ts';
import { type MachineSpec, sourceOf } from '../../../model/spec.ts';
import { type Missing, type Need, type NeedOf, ofKind } from '../goals/change.ts';
import { withMachines } from './holders.ts';
import { aboutDisk, aboutEach, OUTLIVES_ITS_MACHINE, type Remarks, remarksOn, sentences } from './notes.ts';

type Value = PlannedChange['to'];

export function planLine(
  target: string,
  field: string,
  from: Value | undefined,
  to: Value,
  warnings = {},
): PlannedChange {
  return { target, field, from: from ?? null, to, restarts: false, losesData: false, ...warnings };
}

/** Several needs may say the same, such as deleting a machine and deleting its deployment. */
export function describeAll(needs: Need[]): PlannedChange[] {
  const lines = new Map(needs.flatMap(describe).map((line) => [JSON.stringify(line), line]));
  return withMachines([...lines.values()], needs);
}

/** What becomes of the NICs and the like of the machines that are removed from a deployment. */
export function describeAccessories(needs: Need[]): PlannedChange[] {
  return ofKind(needs, 'delete-machine')
    .flatMap(({ machine, inTeardown }) => (inTeardown ? [] : (machine.accessories ?? [])))
    .map(({ name, platformId, goesWithIt }) =>
      goesWithIt
        ? planLine(name, 'other', platformId, null)
        : planLine(name, 'other', platformId, 'kept', { note: OUTLIVES_ITS_MACHINE }),
    );
}

/** What a deletion leaves alone because it is not ours, as its receipt will. */
export function describeSpared(
  { observed }: DeploymentRecord,
  action: ActionName,
  needs: Need[],
): PlannedChange[] {
  const isWhole = action === 'destroy' || action === 'recycle';
  if (!isWhole && action !== 'remove-machines') return [];
  const foreign = ofKind(needs, 'detach-disk')
    .filter(({ disk }) => disk.foreign)
    .map(({ disk }) => ({
      ...asResource('disk', disk),
      notOwnedReason: 'The disk is someone else’s, and is only detached.',
    }));
  const lines = [...foreign, ...(isWhole ? observed.inventory : [])].flatMap(
    ({ name, kind, platformId, notOwnedReason }) =>
      notOwnedReason ? [planLine(name, kind, platformId, 'kept', { note: notOwnedReason })] : [],
  );
  return withMachines(lines, needs);
}

export function describe(need: Need): PlannedChange[] {
  switch (need.kind) {
    case 'create':
      return [
        planLine(need.spec.name, 'deployment', null, sourceOf(need.spec) ?? need.spec.name),
        ...(need.spec.machines ?? []).flatMap(settingsOf),
      ];
    case 'create-machine':
      return settingsOf(need.spec);
    case 'connect':
      return [
        planLine(
          need.machine.name,
          'networks',
          need.machine.networks?.map(({ name }) => name),
          need.networks.map(({ name }) => name),
        ),
      ];
    case 'power':
      if (need.partOf === 'another-change') return [];
      return [
        planLine(need.machine.name, 'power', need.machine.power, need.partOf ?? need.to, {
          restarts: !!need.partOf,
        }),
      ];
    case 'restart':
      return [planLine(need.machine.name, 'power', 'on', need.how, { restarts: true })];
    case 'resize':
      return resizeLines(need);
    case 'expect':
      return sizeLines(need.machine, need.size, need.machine.power === 'on');
    case 'add-disk':
      return [planLine(need.machine.name, `disks.${need.name}.sizeGb`, null, need.sizeGb)];
    case 'take-disk':
      return [planLine(need.machine.name, `disks.${need.name}`, null, need.disk.platformId)];
    case 'attach-disk':
      return [planLine(need.machine.name, `disks.${need.disk.name}`, null, need.disk.platformId)];
    case 'detach-disk':
      return [planLine(need.machine.name, `disks.${need.disk.name}`, 'attached', 'detached')];
    case 'hand-over':
      return [planLine(need.disk.name, 'disk', need.disk.platformId, 'kept')];
    case 'grow-disk': {
      const { machine, disk, sizeGb, restarts } = need;
      return [
        planLine(machine?.name ?? disk.name, `disks.${disk.name}.sizeGb`, disk.sizeGb, sizeGb, { restarts }),
      ];
    }
    case 'snapshot':
      return [
        planLine(need.machine.name, 'snapshot', need.replaces?.name, need.name, {
          losesData: !!need.replaces,
          ...(need.replaces && { snapshotId: need.replaces.platformId }),
          ...(need.expiresIn && { note: `The snapshot is deleted after ${need.expiresIn}.` }),
        }),
      ];
    case 'revert':
      return revertLines(need);
    case 'update-inputs':
      // The values may be secure.
      return [
        ...Object.keys(need.inputs).map((name) =>
          planLine('inputs', name, null, 'set', {
            losesData: need.allowDataLoss,
            restarts: need.allowRestart,
          }),
        ),
        ...need.atRisk.map(riskLine),
        ...need.remakes.map(replacementLine),
      ];
    case 'renew-lease':
      return [planLine('deployment', 'lease.platformExpiresAt', null, need.until)];
    case 'run':
      return [
        planLine(need.machine?.name ?? 'deployment', 'action', null, need.name, {
          losesData: need.atRisk.length > 0,
        }),
        ...need.atRisk.map(riskLine),
      ];
    case 'delete-machine': {
      const going = partsOf({
        ...need.machine,
        disks: need.machine.disks.filter(({ independent }) => !independent),
      });
      return deletionLines([asResource('machine', need.machine), ...going], { machines: [need.machine] });
    }
    case 'delete-disk':
      return [deletionLine('disk', need.disk, remarksOn(need.disk, aboutDisk(need.disk)))];
    case 'delete-snapshot':
      return [
        planLine(need.machine.name, 'snapshot', need.snapshot.name, null, {
          losesData: true,
          snapshotId: need.snapshot.platformId,
        }),
      ];
    case 'delete-deployment':
      return deletionLines(need.contents, need.seen);
    case 'stop-to-delete':
    case 'await-address':
    case 'await-delay':
    case 'set-up':
    case 'await-sign':
      return [];
  }
}

export function riskLine({ kind, name, platformId }: Resource): PlannedChange {
  return planLine(name, kind, platformId, 'at risk', {
    losesData: true,
    note: 'The platform decides whether the request deletes this.',
  });
}

export function replacementLine({ machine, disk }: Missing): PlannedChange {
  const { name, platformId } = disk ?? machine;
  return planLine(machine.name, disk ? `disks.${name}` : 'machine', platformId, 'empty', {
    losesData: true,
    note: `${name} was deleted outside Tenure. Its replacement is empty.`,
  });
}

function resizeLines({ machine, to, restarts }: NeedOf<'resize'>): PlannedChange[] {
  const lines = sizeLines(machine, to, restarts);
  const wiped = machine.disks
    .filter(({ ephemeral }) => ephemeral)
    .map(({ name, platformId }) =>
      planLine(machine.name, `disks.${name}`, platformId, 'empty', {
        losesData: true,
        note: 'The disk is ephemeral, so a resize wipes it and the machine starts afresh from its image.',
      }),
    );
  if (lines.length === 0)
    lines.push(
      planLine(machine.name, 'size', machine.size ?? (machine.openSize || null), to.name ?? null, {
        restarts,
      }),
    );
  return [...lines, ...wiped];
}

/** A revert also takes the machine back to the size and the disks that it had. */
function revertLines({ machine, snapshot, to }: NeedOf<'revert'>): PlannedChange[] {
  const { name, power } = machine;
  const loss = (field: string, from: Value, to: Value, note: string) =>
    planLine(name, field, from, to, { losesData: true, note });
  const disks = machine.disks
    // A platform may not tell whether a disk that someone else added is independent.
    .filter(({ independent, foreign }) => !independent || foreign)
    .flatMap((disk) => {
      const then = to?.disks.find(({ platformId }) => platformId === disk.platformId)?.sizeGb;
      if (then !== undefined && then !== disk.sizeGb)
        return [
          loss(`disks.${disk.name}.sizeGb`, disk.sizeGb, then, 'The disk was grown after the snapshot.'),
        ];
      if (then !== undefined || disk.boot) return [];
      const fate = disk.foreign
        ? 'The disk may be deleted if it was added after the snapshot.'
        : to
          ? 'The disk was added after the snapshot, and is deleted.'
          : 'The disk is deleted if it was added after the snapshot.';
      return [loss(`disks.${disk.name}`, disk.platformId, null, sentences(aboutDisk(disk), fate))];
    });
  const note = sentences(
    'All that was written after the snapshot is lost.',
    !to && 'Tenure has no record of what the snapshot holds, so a resize may be undone too.',
    power === 'on' ? 'The machine is started again.' : 'The machine is off afterwards.',
  );
  return [
    {
      ...loss('state', 'current', snapshot.name, note),
      restarts: power === 'on',
      snapshotId: snapshot.platformId,
    },
    ...disks,
    ...sizeLines(machine, to ?? {}, false).map((line) => ({
      ...line,
      losesData: true,
      note: 'The machine was resized after the snapshot.',
    })),
    ...(power === 'on' || power === 'off' ? [] : [planLine(name, 'power', power, 'off')]),
  ];
}

function sizeLines(
  machine: NeedOf<'resize'>['machine'],
  size: NeedOf<'resize'>['to'],
  restarts: boolean,
): PlannedChange[] {
  return (['cpus', 'memoryMb'] as const).flatMap((field) => {
    const to = size[field];
    return to === undefined || to === machine[field]
      ? []
      : [planLine(machine.name, field, machine[field], to, { restarts })];
  });
}

function deletionLines(resources: Resource[], seen: Parameters<typeof aboutEach>[0]): PlannedChange[] {
  const remarks = aboutEach(seen);
  const snapshots = new Set(
    [
      ...seen.machines.flatMap((machine) => machine.snapshots ?? []),
      ...(seen.others ?? []).filter(({ machineId }) => machineId),
    ].map(({ platformId }) => platformId),
  );
  return resources.map(({ kind, name, platformId }) =>
    deletionLine(
      snapshots.has(platformId) ? 'snapshot' : kind,
      { name, platformId },
      remarks.get(platformId),
    ),
  );
}

function deletionLine(
  kind: ReceiptLine['kind'],
  { name, platformId }: Omit<Resource, 'kind'>,
  remarks: Remarks | undefined,
): PlannedChange {
  const losesData = kind === 'machine' || kind === 'disk' || kind === 'snapshot';
  return planLine(name, kind, platformId, null, { losesData, ...remarks });
}

/** The machine does not exist yet, so what will be done to it is told from its spec. */
function settingsOf(spec: MachineSpec): PlannedChange[] {
  const { name, image, size, cpus, memoryMb, power, placementPolicy, disks = [] } = spec;
  const networks = spec.networks?.map(({ name, addressing, address = addressing }) =>
    address ? `${name} (${address})` : name,
  );
  const hidden = {
    customization: spec.customization && '(secure)',
    properties: spec.properties && '(secure)',
  };
  return [
    ...Object.entries({
      machine: image,
      size,
      cpus,
      memoryMb,
      power,
      networks,
      placementPolicy,
      dependsOn: spec.dependsOn?.length ? spec.dependsOn : undefined,
      startDelay: spec.startDelay,
      shutdown: spec.shutdown,
      ...hidden,
    }).flatMap(([field, to]) => (to ? [planLine(name, field, null, to)] : [])),
    ...disks.map(({ name: disk, id, sizeGb }) =>
      planLine(name, `disks.${disk}${id ? '' : '.sizeGb'}`, null, id ?? sizeGb ?? null),
    ),
  ];
}
