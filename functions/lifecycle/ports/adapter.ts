// What a platform must supply. An adapter only translates: it never sleeps, loops on a status or stores.
import type { Request } from '../../../model/actions.ts';
import type { CatalogEntry, Offer } from '../../../model/api.ts';
import type { WantedMachine } from '../../../model/drift.ts';
import type { Inputs } from '../../../model/fields.ts';
import type { Glimpse, Machine, AdapterData, Observation } from '../../../model/observation.ts';
import type { Lookups } from '../../../model/records/payload.ts';
import { type Problem, Refusal } from '../../../model/problem.ts';
import type { Call, CallIntent, Expectation } from '../../../model/records/call.ts';
import type { InventoryItem } from '../../../model/records/inventory.ts';
import type { Change, Need } from '../../rules/goals/change.ts';
import type { Access, Identity, LoginHistory } from './access.ts';
import type { Discovery } from './discovery.ts';
import type { Checkup } from './checkup.ts';

/** Nothing was changed, and the same request may work later. */
export class TryLater extends Error {
  override readonly name = 'TryLater';

  constructor(
    /** `busy`: the platform answers, and other work is in the way. */
    readonly why: 'busy' | 'unavailable',
    message: string,
    readonly retryAfterSeconds = 0,
  ) {
    super(message);
  }
}

/** What was asked for does not show, and the account cannot tell whether it is gone. */
export class MayBeHidden extends Refusal {}

/** A request that changes something may or may not have arrived. */
export class OutcomeUnknown extends Error {
  override readonly name = 'OutcomeUnknown';
}

/** The deployment that an adapter is asked about. */
export interface Subject {
  /** Unlike the name, it is never used again. It is empty for a question about no deployment, such as the doctor's. */
  id: string;
  name: string;
  placement: string;
  platformId?: string;
  /** What is in the deployment's custody. */
  inventory: InventoryItem[];
  /** For an account that cannot tell gone from hidden: the ids that Tenure deleted, or that an administrator answers for. */
  goneIfAbsent?: string[];
  /** What the last look found, for what does not change, or cannot be read this time. It proves nothing to be there. */
  lastSeen?: Observation;
  adapterState: AdapterData;
}

export interface Checked extends Omit<Lookups, 'keptDisks' | 'declaredSize'> {
  /** Set if the platform's own action deletes something, so that protection refuses it. */
  deletes?: boolean;
  /** Set if an update may restart a machine that is running. */
  restarts?: boolean;
  /** Kept on the deployment, in the clear. */
  adapterState?: AdapterData;
  /** Kept encrypted with the request, and handed back to `choose`. */
  admissionData?: AdapterData;
  /** The values of inputs that the platform marks as secure, by field. */
  secrets?: Record<string, string>;
  /** Values that are not marked secure and may be all the same, by what a message should say instead. */
  masked?: Record<string, string>;
}

/** What is there, and what a request would change. */
export interface Preview {
  /** False while other operations are ahead. */
  isCertain: boolean;
  /** It is judged as things are, although an operation ahead of it may occupy the platform at any moment. */
  isBehindOthers?: boolean;
  seen: Observation;
  changes: Change[];
  /** All that the whole request needs, of which `changes` may be one part. */
  needs?: Need[];
  /** A provision's `additions` are worth requests of their own. */
  needsSize?: boolean;
}

/** What a look is for, so that an adapter can spare requests. */
export interface Purpose {
  /** Without it, snapshots may be left out. */
  snapshots?: boolean;
  /** A machine may be deleted, and its snapshots with it, so they are read if that is allowed. */
  mayDelete?: boolean;
  /** The whole deployment is about to be deleted. */
  inTeardown?: boolean;
}

export interface Choice {
  changes: Change[];
  latest: Observation;
  admissionData: AdapterData;
  /** The keys of this operation's calls that failed, so that a fallback can be chosen. */
  failed: Set<string>;
  /** The results of its calls that succeeded, by their keys. */
  results: Map<string, AdapterData>;
  /** Where the platform lets one task displace another, these do not wait for what is running. */
  isUrgent?: boolean;
}

export type PlannedCall<PlatformRequest = unknown> = CallIntent & {
  /** The adapter's own description of the request. It may hold secrets, and is never stored. */
  request: PlatformRequest;
  /** Tells apart the ways of making one change, which are timed apart. It names no machine. */
  way?: string;
};

export interface Accepted {
  handle: string;
  madeId?: string;
  result?: AdapterData;
  /** How long the platform wants to be left alone before it is asked how the call is going. */
  pollAfterSeconds?: number;
}

export type Made = Accepted & { madeId: string };

export type Progress = {
  /** Takes the place of the call's handle, such as a long one that is no longer needed. */
  handle?: string;
  platformStatus?: string;
  requestId?: string;
  madeId?: string;
  outputs?: Inputs;
  pollAfterSeconds?: number;
  /** What a call that only asks has found out. Never a secret. */
  result?: AdapterData;
  /** For the inventory: all else that the call made or touched, where the platform will not list it later. */
  ledger?: InventoryItem[];
} & (
  | { state: 'running' | 'awaiting-person' | 'succeeded' }
  /** With `madeIsHidden`, the platform does not show what the call made, which may be too new. */
  | { state: 'failed'; error: Problem; madeIsHidden?: boolean }
  /** The platform does not know the handle, which it may also say of a very new one. */
  | { state: 'unseen' }
);

export type AcceptedCall = Call & { handle: string };

/** Every method may throw a Refusal or TryLater. Only `submit` and `stop` change anything. */
export interface Adapter<PlatformRequest = unknown> {
  /** The inputs of an update that makes a template's lost machines again. Left out where none does. Pure. */
  inputsToRebuild?(lost: WantedMachine[], all: WantedMachine[]): Inputs;

  /** Which installation this is, and whose account. */
  access: Access;

  /** Finds what there is to import. */
  discovery: Discovery;

  /** What `tenure doctor` tries, on the endpoint and the subject's placement. */
  checkup(): Checkup;

  /** What a spec can name in the subject's placement. */
  catalog(): Promise<CatalogEntry[]>;

  /** The platform's own actions that are valid now, on the deployment and on these machines. */
  offers(machines: Machine[]): Promise<Offer[]>;

  /** Refuses at admission what the platform would refuse later. */
  check(request: Request, preview: Preview | undefined): Promise<Checked>;

  /** Says what is there, or that nothing is. Anything less certain is an error. */
  observe(purpose?: Purpose): Promise<Observation>;

  /**
   * The deployments that listings show in full, by platform id. It throws TryLater if a listing has more than `most`
   * items. Left out where the manifest does not say `listsFleet`.
   */
  glance?(most: number): Promise<Map<string, Glimpse>>;

  /** The calls to send next, side by side. Pure. */
  choose(choice: Choice): PlannedCall<PlatformRequest>[];

  /**
   * Checks that a call can be made now, and completes its request. The recovery keys are what `find` would need.
   * `claims` are ids that it would take without asking, and which no other deployment may then have.
   */
  prepare(
    request: PlatformRequest,
  ): Promise<{ request: unknown; recoveryKeys: AdapterData; expects?: Expectation; claims?: string[] }>;

  /** Sends one changing request, and not after `call.sendBy`. May also throw OutcomeUnknown. */
  submit(prepared: unknown, call: Call): Promise<Accepted>;

  /** Looks for a call whose answer was lost. */
  find(call: Call): Promise<Accepted | 'not-there' | 'cannot-tell'>;

  /**
   * Every deployment, machine or independent disk that a create has made, however often it was sent. It throws
   * TryLater, as `busy`, while one is yet to get its id. Left out where sending a create twice makes one thing.
   */
  findAll?(call: Call): Promise<Made[]>;

  follow(call: AcceptedCall): Promise<Progress>;

  /** Asks the platform to stop a call. It may go on all the same. */
  stop(call: AcceptedCall): Promise<void>;

  /** The id of what a call made, where the platform never says. Pure. */
  recognise(call: Call, observation: Observation): string | undefined;
}

/** Turns credentials into a session. `previous` is the one that lapsed, if it came from the same ones. */
export type LogIn<Session> = (credentials: unknown, previous: Session | undefined) => Promise<Session>;

/** An endpoint's one session, shared by all functions. */
export interface Sessions extends LoginHistory {
  current<Session>(logIn: LogIn<Session>): Promise<Session>;
  renew<Session>(lapsed: Session, logIn: LogIn<Session>): Promise<Session>;
  /** What `ask` answered in this session. It is asked if nobody has yet. */
  identity<Session>(
    logIn: LogIn<Session>,
    ask: (credentials: unknown) => Promise<Identity>,
  ): Promise<Identity>;
  /** Tells every function that the endpoint wants no requests for this long. */
  throttle(seconds: number): Promise<void>;
  /** How many seconds of that are left. */
  throttledFor(): Promise<number>;
}
