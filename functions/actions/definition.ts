// All that the life cycle has to know about an action. Protection, approvals, quotas, plans and the Day2 graph ask this.
import type { ActionName, RequestTo } from '../../model/actions.ts';
import type { Trigger } from '../../model/api.ts';
import type { DeploymentRecord } from '../../model/records/deployment.ts';
import type { Inputs } from '../../model/fields.ts';
import type { Disk, Machine } from '../../model/observation.ts';
import type { Lookups } from '../../model/records/payload.ts';
import type { OperationRecord } from '../../model/records/operation.ts';
import type { Stage } from '../../model/workflow.ts';
import type { Change, Phase } from '../rules/goals/change.ts';
import type { GoalContext } from '../rules/goals/context.ts';
import type { Part } from '../rules/teams/growth.ts';

/** The kind of work. Each but the first two is a branch of the Day2 state machine. */
export type Family =
  | 'Provision'
  | 'Teardown'
  | 'Power'
  | 'Resize'
  | 'Disks'
  | 'Snapshots'
  | 'Machines'
  | 'Apply'
  | 'Platform action'
  | 'Import'
  | 'Record only';

export type Aspect = 'power' | 'size' | 'disks' | 'machines';
export const everything: Aspect[] = ['power', 'size', 'disks', 'machines'];

/** A deployment as it was last read. */
export interface LastSeen {
  record: DeploymentRecord;
  exists: boolean;
  machines: Machine[];
  disks: Disk[];
}

/** What admission has learned about a request. */
export interface Admission {
  record: DeploymentRecord;
  lookups: Lookups;
  /** Protection would refuse it. */
  deletes: boolean;
  /** Unknown while the operations ahead of it have yet to make what it names. */
  changes?: Change[];
}

/** `path` is the request's field that names it. */
export interface NamedDisk {
  id: string;
  path: string;
  sizeGb?: number;
}

export interface Success {
  record: DeploymentRecord;
  operation: OperationRecord;
  lookups: Lookups;
  now: string;
}

export interface ActionDefinition<Action extends ActionName> {
  family: Family;
  /** If so, it is refused on a deployment that Tenure only observes. */
  touchesPlatform: boolean;
  /** If it can leave a machine running, it is refused once the lease has expired. */
  mayStartMachines: boolean;
  /** Whether protection refuses it: always, never, or going by the request. */
  deletes: boolean | ((request: RequestTo<Action>) => boolean);
  /** What its calls can change. Such a change is then the desired state, and not drift. */
  changes: Aspect[];
  /** Whether it makes sense now, whatever the platform can do. */
  isAvailable: (deployment: LastSeen) => boolean;
  /** The other actions whose work it does or may do, so that an approval of those guards it too. */
  amountsTo: (request: RequestTo<Action>, admission: Admission) => ActionName[];
  /** The most that it can add to its team's usage, for when its changes cannot be foreseen. */
  addsAtMost: (request: RequestTo<Action>, admission: Pick<Admission, 'record' | 'lookups'>) => Part[];
  /** What is still to do, given what is there. It refuses a request that does not fit. */
  goal: (request: RequestTo<Action>, context: GoalContext, stage: Stage) => Phase[];
  /** The record, with what was asked for as its desired state. It may still refuse, which fails the operation. */
  afterSuccess: (request: RequestTo<Action>, success: Success) => DeploymentRecord;

  /** Refuses a result that falls short, which shows only on the record that `afterSuccess` returned. */
  checkResult?: (success: Success) => void;
  /** The inputs that it gives the deployment, which are desired once it has succeeded. */
  inputsChanged?: (request: RequestTo<Action>, lookups: Lookups) => Inputs | undefined;
  /** What is put back even if it fails or is retried, such as a machine that was stopped for the change. */
  putBack?: (request: RequestTo<Action>, context: GoalContext) => Phase[];
  /** How many machines and data disks it adds to the record. */
  itemsAdded?: (request: RequestTo<Action>) => number;
  /** It says how things should end up, so it adds more if something shrinks before its turn. */
  namesEndState?: true;
  /** A person's request of this kind overrules the schedule until its next boundary. */
  setsPower?: true;
  /** It changes no machine or disk: earlier requests still mean the same, and an earlier failure still needs attention. */
  isRoutine?: true;
  readsSnapshots?: true;
  /** How the deployment's life ends when it succeeds. Asking for it again then succeeds too. */
  endsAs?: 'destroyed' | 'released';
  /** Whether it overtakes an operation that only waits. */
  isUrgent?: (request: RequestTo<Action>, trigger: Trigger) => boolean;
  /** It is accepted without asking the platform, whatever state that is in. */
  skipsPlatformCheck?: true;
  /** What earlier operations left unfinished is still there for their retries after it. */
  onlyReads?: true;
  /** The kept disks that it takes, by their ids or their platform ids. */
  keptDisksNamed?: (request: RequestTo<Action>) => NamedDisk[];
  /** What an approver is told of it, where its own fields would not say that well. */
  details?: (request: RequestTo<Action>, lookups: Lookups) => string[];
  /** The kind of change for which queued operations of this action can share one call. */
  sharesCallsFor?: Change['kind'];
}

/** For a part of a definition that has nothing to give or to do. */
export const nothing = (): never[] => [];

/** For an action that asks for no lasting state. */
export const unchanged = (_: unknown, { record }: Success): DeploymentRecord => record;

/** The parts that are the same for every action that changes nothing on a platform. */
export const recordOnly = {
  family: 'Record only' as const,
  touchesPlatform: false,
  mayStartMachines: false,
  deletes: false,
  changes: [],
  amountsTo: nothing,
  addsAtMost: nothing,
  goal: nothing,
};
