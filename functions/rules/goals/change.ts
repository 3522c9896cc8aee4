import type { ActionName } from '../../../model/actions.ts';
import type { WantedMachine } from '../../../model/drift.ts';
import type { Inputs } from '../../../model/fields.ts';
import type {
  Disk,
  Machine,
  AdapterData,
  Observation,
  Resource,
  Snapshot,
} from '../../../model/observation.ts';
import type { Size } from '../../../model/records/payload.ts';
import type { Hardware, KeptDisk } from '../../../model/records/inventory.ts';
import type { DeploymentSpec, DiskSpec, MachineSpec, NetworkSpec } from '../../../model/spec.ts';

/** A wanted machine that has gone or, with `disk`, a wanted disk of one that has not. */
export interface Missing {
  machine: WantedMachine;
  disk?: WantedMachine['disks'][number];
}

/** One difference between what was asked and what is there. Adapters turn these into calls. */
export type Change = {
  key: string;
  /** The ids of the machines whose start or stop it waits for. */
  heldBy?: string[];
} & (
  | { kind: 'create'; spec: DeploymentSpec }
  | { kind: 'create-machine'; spec: MachineSpec; recipe?: AdapterData }
  | { kind: 'connect'; machine: Machine; networks: NetworkSpec[]; recipe?: AdapterData }
  /** An adapter's own step for a new machine. No observation may hold its values, so a call that covers `proofKey` proves it. */
  | {
      kind: 'set-up';
      machine: Machine;
      step: string;
      proofKey: string;
      spec: MachineSpec;
      recipe?: AdapterData;
    }
  | {
      kind: 'power';
      machine: Machine;
      to: 'on' | 'off' | 'suspended';
      hard: boolean;
      /** One call may do it to every machine of the deployment. */
      forAll: boolean;
      /** The guest is asked to shut down, and its power is not cut if that fails. */
      gracefulOnly: boolean;
      /** It is stopped only on the way to this, and need not give up its resources. */
      partOf?: 'reboot' | 'reset' | 'another-change';
    }
  | { kind: 'restart'; machine: Machine; how: 'reboot' | 'reset' }
  /** `live`: it may work while the machine runs. `restarts`: stopping the machine is allowed, and may be needed. */
  | { kind: 'resize'; machine: Machine; to: Size; live: boolean; restarts: boolean }
  | ({ kind: 'add-disk'; machine: Machine; name: string; sizeGb: number; keep: boolean } & Pick<
      DiskSpec,
      'constraints' | 'properties'
    >)
  | { kind: 'attach-disk'; machine: Machine; disk: Disk }
  | { kind: 'detach-disk'; machine: Machine; disk: Disk }
  /** A loose disk has no `machine`. */
  | { kind: 'grow-disk'; machine?: Machine; disk: Disk; sizeGb: number; restarts: boolean }
  | { kind: 'snapshot'; machine: Machine; name: string; replaces?: Snapshot; expiresIn?: string }
  /** `to` is unknown for a snapshot that Tenure did not see taken. */
  | { kind: 'revert'; machine: Machine; snapshot: Snapshot; to?: Hardware }
  /** Moves the platform's own lease to `until`, or as near to it as the platform allows. It never shortens it. */
  | { kind: 'renew-lease'; until: string }
  /** `atRisk` is what it is allowed to delete. The platform decides whether it does. */
  | {
      kind: 'update-inputs';
      inputs: Inputs;
      allowDataLoss: boolean;
      allowRestart: boolean;
      atRisk: Resource[];
      remakes: Missing[];
    }
  /** With no `machine` it is an action of the deployment, or failing that of `onlyMachine`. */
  | {
      kind: 'run';
      name: string;
      inputs: Inputs;
      machine?: Machine;
      onlyMachine?: Machine;
      atRisk: Resource[];
    }
  // With `inTeardown`, the whole deployment goes next. An adapter makes no call where that is enough,
  // nor to stop a machine that its platform deletes running.
  | { kind: 'stop-to-delete'; machine: Machine; inTeardown: boolean }
  | { kind: 'delete-machine'; machine: Machine; inTeardown: boolean; alsoCovers: string[] }
  | { kind: 'delete-disk'; machine?: Machine; disk: Disk; inTeardown?: boolean }
  | { kind: 'delete-snapshot'; machine: Machine; snapshot: Snapshot }
  | { kind: 'delete-deployment'; contents: Resource[]; seen: Observation; alsoCovers: string[] }
);

/** The action that each kind of change is the work of. An adapter needs a case for it if its manifest lists that action. */
export const actionBehind = {
  create: 'provision',
  'create-machine': 'add-machines',
  connect: 'add-machines',
  'set-up': 'add-machines',
  power: 'power-off',
  restart: 'reboot',
  resize: 'resize',
  'add-disk': 'add-disk',
  'attach-disk': 'attach-disk',
  'detach-disk': 'detach-disk',
  'grow-disk': 'grow-disk',
  snapshot: 'snapshot',
  revert: 'revert-snapshot',
  'renew-lease': 'renew-lease',
  'update-inputs': 'update-inputs',
  run: 'run',
  'stop-to-delete': 'destroy',
  'delete-machine': 'destroy',
  'delete-disk': 'remove-disk',
  'delete-snapshot': 'delete-snapshot',
  'delete-deployment': 'destroy',
} as const satisfies Record<Change['kind'], ActionName>;

/** What the life cycle brings about by itself, with no call. */
export type LocalChange = { key: string } & (
  | { kind: 'take-disk'; disk: KeptDisk; name: string; keep: boolean; machine: Machine }
  | { kind: 'hand-over'; disk: Disk }
  | { kind: 'await-address'; machine: Machine }
  /** What depends on this machine may not start before `until`. */
  | { kind: 'await-delay'; machine: Machine; until: string }
  /** Gives lagging reads time to show what a call did, when it is not known what that is. */
  | { kind: 'await-sign'; isRequired: boolean }
  /** A result that no call can bring about any more, and that has to be there. */
  | { kind: 'expect'; machine: Machine; size: Size }
);

export type Need = Change | LocalChange;
export type NeedOf<Kind extends Need['kind']> = Extract<Need, { kind: Kind }>;

/** Needs that can be met side by side. A goal is a list of these, and only its first that is not empty is worked on. */
export type Phase = Change[] | LocalChange[];

const localKinds = new Set<Need['kind']>([
  'take-disk',
  'hand-over',
  'await-address',
  'await-delay',
  'await-sign',
  'expect',
]);

export function isLocal(phase: Phase): phase is LocalChange[] {
  return phase.some(({ kind }) => localKinds.has(kind));
}

export function changesIn(goal: Phase[]): Change[] {
  return goal.flatMap((phase) => (isLocal(phase) ? [] : phase));
}

export function ofKind<Kind extends Need['kind']>(needs: Need[], kind: Kind): NeedOf<Kind>[] {
  return needs.filter((need): need is NeedOf<Kind> => need.kind === kind);
}

export function maySkip(change: Change): boolean {
  if (change.kind === 'delete-machine') return change.inTeardown;
  return ['stop-to-delete', 'renew-lease', 'update-inputs'].includes(change.kind);
}

/** The keys that a call for this change covers. The receipt reads them to tell what Tenure deleted. */
export function keysOf(change: Change): string[] {
  return [change.key, ...('alsoCovers' in change ? change.alsoCovers : [])];
}

export function deletionKey({ platformId }: { platformId: string }): string {
  return `delete ${platformId}`;
}

export function creationKey(machineName: string): string {
  return `create ${machineName.toLowerCase()}`;
}

/** A call that covers it has proved the last step of a machine's set-up. */
export function setUpKey({ platformId }: Machine): string {
  return `set up ${platformId}`;
}

export function powerKey(to: NeedOf<'power'>['to'], { platformId }: { platformId: string }): string {
  return `power ${to} ${platformId}`;
}

export function resizeKey(machineName: string): string {
  return `resize ${machineName.toLowerCase()}`;
}

/** The key of the change that a call's key is one way to, or one part of. */
export function wholeKey(key: string): string {
  return key.replace(/ (by .*|in part)$/, '');
}
