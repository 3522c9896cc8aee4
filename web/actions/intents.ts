// What each action's dialog asks. Machines and disks are named by id, since two can have one name.
import type { ActionName } from '../../model/actions.ts';
import type { CatalogEntry, DeploymentSpec, KeptDiskView, Offer } from '../../client/index.ts';
import { diskSizeText, memoryText } from '../../model/wording.ts';
import { anyInputs, inputsToUpdate } from '../inputs/updating.tsx';
import type { FieldSpec } from '../ui/field.tsx';
import { flagIn, memoryIn, momentIn, numberIn, textIn } from '../ui/typed.ts';
import { serviceNow } from '../data/clock.ts';
import { aboutTerm } from '../words/doubts.ts';
import { consentLabels } from '../words/remedies.ts';
import { momentText } from '../words/time.ts';
import {
  cpusField,
  diskSizeField,
  machinesIn,
  machinesToAdd,
  memoryField,
  namesOf,
  newDiskFields,
} from './machine-fields.tsx';
import type { Intent, Target } from './intent.ts';

/** What some dialogs offer a choice from. */
export interface Choices {
  keptDisks?: KeptDiskView[];
  catalog?: CatalogEntry[];
  offers?: Offer[];
  spec?: DeploymentSpec;
}

const tick = (path: string, label: string, hint?: string): FieldSpec => ({
  path,
  label,
  hint,
  kind: 'checkbox',
});
const allowRestart = tick('allowRestart', consentLabels.allowRestart);
const allowDataLoss = tick('allowDataLoss', consentLabels.allowDataLoss);
const keepDisks = tick('keepDisks', 'Keep every data disk', 'Otherwise only those that are marked keep.');

function holding({ deployment: { schedule } }: Target): FieldSpec[] {
  const hint = `Otherwise the schedule ${schedule ?? ''} takes over again.`;
  return schedule ? [{ path: 'holdUntil', label: 'Keep it so until', kind: 'datetime-local', hint }] : [];
}

/** The newest is chosen to begin with. */
function snapshotChoice({ deployment, machine }: Target) {
  const snapshots = (machine ? [machine] : deployment.machines)
    .flatMap((each) => each.snapshots)
    .sort((a, b) => (a.createdAt ?? '').localeCompare(b.createdAt ?? ''));
  const options = [...new Set(snapshots.map(({ name }) => name))];
  return { path: 'name', label: 'Snapshot', options, initial: options.at(-1) };
}

export type Askable = Exclude<ActionName, 'provision' | 'apply' | 'import' | 'recycle'>;

export function intentsFor(
  target: Target,
  { keptDisks = [], catalog = [], offers = [], spec }: Choices,
): Record<Askable, Intent> {
  const { deployment, machine, line, stranger } = target;
  // Those on the page, with their values, so that a later change is not settled unseen.
  const lines = line ? [line] : deployment.drift;
  const isRecycled = deployment.status === 'recycled';
  const undoWindow = isRecycled ? null : deployment.undoWindow;
  const machines = machine && [machine.platformId];
  const allMachines = machine ? undefined : true;
  const disk = target.disk?.platformId ?? '';
  const sizes = namesOf(catalog, 'size');
  const { extendableUntil } = deployment.lease;
  const attachable = keptDisks.filter(
    ({ team, endpoint, placement, status }) =>
      team === deployment.team &&
      endpoint === deployment.endpoint &&
      placement === deployment.placement &&
      status === 'available',
  );
  const offered = offers.filter((offer) => offer.machine === (machine?.name ?? null)).map(({ name }) => name);
  const updating = inputsToUpdate(deployment.platform, catalog, spec);

  return {
    'power-on': {
      explanation: 'Starts what is not running.',
      fields: holding(target),
      request: (typed) => ({ action: 'power-on', machines, holdUntil: momentIn(typed.holdUntil) }),
    },
    'power-off': {
      explanation:
        'Asks the guest to shut down, and cuts the power if it does not, unless its shutdown is graceful only. Disks are untouched.',
      fields: [tick('hard', 'Cut the power without asking the guest'), ...holding(target)],
      request: (typed) => ({
        action: 'power-off',
        machines,
        hard: flagIn(typed.hard),
        holdUntil: momentIn(typed.holdUntil),
      }),
    },
    reboot: { explanation: 'Asks the guest to restart.', request: () => ({ action: 'reboot', machines }) },
    reset: {
      explanation: 'Cuts the power and starts again. Unsaved work is lost.',
      isDangerous: true,
      request: () => ({ action: 'reset', machines }),
    },
    suspend: {
      explanation: 'Saves the memory and stops. Powering on carries on from there.',
      fields: holding(target),
      request: (typed) => ({ action: 'suspend', machines, holdUntil: momentIn(typed.holdUntil) }),
    },
    resize: {
      explanation: 'What is left blank stays as it is.',
      fields: [
        { ...cpusField, placeholder: machine?.cpus?.toString() },
        {
          ...memoryField,
          hint: machine?.memoryMb ? `The machine has ${memoryText(machine.memoryMb)} now.` : undefined,
        },
        ...(sizes.length > 0
          ? [{ path: 'size', label: 'Or a named size', suggestions: sizes, placeholder: machine?.size }]
          : []),
        allowRestart,
        allowDataLoss,
      ],
      mayLoseData: (typed) => typed.allowDataLoss === 'true',
      request: (typed) => ({
        action: 'resize',
        machines,
        cpus: numberIn(typed.cpus),
        memoryMb: memoryIn(typed.memoryMb),
        size: textIn(typed.size),
        allowRestart: flagIn(typed.allowRestart),
        allowDataLoss: flagIn(typed.allowDataLoss),
      }),
    },
    'add-disk': {
      explanation: 'Makes a blank disk and attaches it.',
      fields: newDiskFields,
      request: (typed) => ({
        action: 'add-disk',
        machines,
        name: textIn(typed.name) ?? '',
        sizeGb: Number(typed.sizeGb),
        keep: flagIn(typed.keep),
      }),
    },
    'attach-disk': {
      explanation:
        attachable.length > 0
          ? 'Brings a kept disk back, with its data.'
          : `No kept disk is waiting in ${deployment.placement}.`,
      fields: [
        {
          path: 'disk',
          label: 'Kept disk',
          isRequired: true,
          options: attachable.map(({ id, name, sizeGb, deployment }) => ({
            value: id,
            text: `${name}, ${diskSizeText(sizeGb)}, from ${deployment}`,
          })),
          initial: attachable[0]?.id,
        },
        { path: 'name', label: 'New name', hint: 'Left blank, it keeps its name.' },
      ],
      request: (typed) => ({
        action: 'attach-disk',
        machines,
        disk: typed.disk ?? '',
        name: textIn(typed.name),
      }),
    },
    'grow-disk': {
      explanation: `This is a disk of ${diskSizeText(target.disk?.sizeGb ?? 0)}. A disk cannot shrink again.`,
      fields: [diskSizeField, allowRestart],
      request: (typed) => ({
        action: 'grow-disk',
        machines,
        disk,
        sizeGb: Number(typed.sizeGb),
        allowRestart: flagIn(typed.allowRestart),
      }),
    },
    'detach-disk': {
      explanation: 'The disk is kept, with its data, and can be attached to another machine.',
      request: () => ({ action: 'detach-disk', machines, disk }),
    },
    'remove-disk': {
      explanation: 'This cannot be undone.',
      confirmedBy: target.disk?.name,
      shows: 'fates',
      request: () => ({ action: 'remove-disk', machines, disk }),
    },
    snapshot: {
      explanation: `Saves the present state of ${machine ? 'the' : 'every'} machine, to go back to.`,
      fields: [
        { path: 'name', label: 'Snapshot name', initial: 'snapshot', isRequired: true },
        {
          path: 'expiresIn',
          label: 'Delete it after',
          suggestions: ['1d', '3d', '7d'],
          doubt: aboutTerm,
          hint: 'Such as 12h or 3d. Left blank, it stays until someone deletes it.',
        },
        tick('replace', consentLabels.replace),
      ],
      mayLoseData: (typed) => typed.replace === 'true',
      request: (typed) => ({
        action: 'snapshot',
        machines,
        allMachines,
        name: typed.name ?? '',
        expiresIn: textIn(typed.expiresIn),
        replace: flagIn(typed.replace),
      }),
    },
    'revert-snapshot': {
      explanation: 'All that was written since the snapshot is lost.',
      fields: [snapshotChoice(target)],
      isDangerous: true,
      shows: 'changes',
      request: (typed) => ({ action: 'revert-snapshot', machines, allMachines, name: typed.name }),
    },
    'delete-snapshot': {
      explanation: `${machine ? 'The' : 'Every'} machine stays as it is now.`,
      fields: [snapshotChoice(target)],
      isDangerous: true,
      shows: 'changes',
      request: (typed) => ({ action: 'delete-snapshot', machines, allMachines, name: typed.name }),
    },
    'add-machines': {
      explanation: 'The other machines go on running.',
      more: machinesToAdd(catalog),
      request: (typed) => ({ action: 'add-machines', machines: machinesIn(typed) }),
    },
    'remove-machines': {
      explanation: 'This cannot be undone. The other machines go on running.',
      fields: [keepDisks],
      confirmedBy: machine?.name,
      shows: 'fates',
      request: (typed) => ({
        action: 'remove-machines',
        machines: machines ?? [],
        keepDisks: flagIn(typed.keepDisks),
      }),
    },
    'update-inputs': {
      explanation: 'Inputs that you leave alone keep their values.',
      more: updating,
      fields: [allowRestart, allowDataLoss],
      mayLoseData: (typed) => typed.allowDataLoss === 'true',
      request: (typed) => ({
        action: 'update-inputs',
        inputs: updating.read(typed),
        allowRestart: flagIn(typed.allowRestart),
        allowDataLoss: flagIn(typed.allowDataLoss),
      }),
    },
    run: {
      explanation:
        offered.length > 0
          ? 'One of the platform’s own actions.'
          : 'The platform offers no action on it now.',
      fields: [{ path: 'name', label: 'Action', options: offered, initial: offered[0], isRequired: true }],
      more: anyInputs,
      mayLoseData: () => true,
      request: (typed) => ({
        action: 'run',
        machines,
        name: typed.name ?? '',
        inputs: anyInputs.read(typed),
      }),
    },
    'extend-lease': {
      explanation: extendableUntil
        ? `The lease can be extended up to ${momentText(extendableUntil, serviceNow())}.`
        : 'The extension takes effect at once.',
      fields: [
        {
          path: 'by',
          label: 'Extend by',
          suggestions: ['1d', '7d', '14d', '30d'],
          doubt: aboutTerm,
          hint: 'Such as 12h, 7d or 2w.',
        },
        { path: 'until', label: 'Or until', kind: 'datetime-local' },
      ],
      request: (typed) => ({ action: 'extend-lease', by: textIn(typed.by), until: momentIn(typed.until) }),
    },
    'renew-lease': {
      explanation: `Asks ${deployment.endpoint} to move the end of the lease that it has of its own.`,
      request: () => ({ action: 'renew-lease' }),
    },
    'run-hooks': {
      explanation: 'Makes the calls that its hooks are still owed. Nothing is changed on the platform.',
      request: () => ({ action: 'run-hooks' }),
    },
    refresh: {
      explanation: 'Reads the platform again, and changes nothing there.',
      request: () => ({ action: 'refresh' }),
    },
    'accept-drift': stranger
      ? {
          title: 'Adopt',
          explanation: `It becomes part of ${deployment.name}. Nothing is changed on the platform.`,
          shows: 'changes',
          request: () => ({ action: 'accept-drift', adopt: [stranger.platformId] }),
        }
      : {
          explanation: 'This becomes what is wanted. Nothing is changed on the platform.',
          shows: 'changes',
          request: () => ({ action: 'accept-drift', lines }),
        },
    'repair-drift': {
      explanation: 'Changes the machines back to what is wanted.',
      fields: [{ ...allowRestart, initial: 'true' }, allowDataLoss],
      shows: 'changes',
      request: (typed) => ({
        action: 'repair-drift',
        lines,
        allowRestart: flagIn(typed.allowRestart) ?? false,
        allowDataLoss: flagIn(typed.allowDataLoss),
      }),
    },
    destroy: {
      explanation: undoWindow
        ? `Its machines are stopped, and it can be restored for ${undoWindow}. After that, this happens.`
        : 'This cannot be undone.',
      fields: undoWindow ? [keepDisks, tick('now', 'Destroy it now', 'That cannot be undone.')] : [keepDisks],
      confirmedBy: deployment.name,
      shows: 'fates',
      request: (typed) => ({
        action: 'destroy',
        keepDisks: flagIn(typed.keepDisks),
        now: isRecycled || flagIn(typed.now),
      }),
    },
    restore: {
      explanation:
        'Brings it back with its lease and its schedule, and starts the machines that were running.',
      request: () => ({ action: 'restore' }),
    },
    release: {
      explanation:
        'Tenure forgets the deployment, with its lease and schedule. Nothing is deleted, and what runs goes on running.',
      confirmedBy: deployment.name,
      shows: 'changes',
      request: () => ({ action: 'release' }),
    },
  };
}
