// What steps and checks both have to know: what was asked, what others did, and what is really there.
import { Inventory, ownersIn } from './identities.ts';
import { inventoryOf } from './platforms.ts';

export class Ledger {
  /** Each request by its key, which it carries as its `reason`. A provision's key is its deployment's name. */
  asked = new Map();
  /** A file has no `reason`, so its key is found by its operation's id. */
  keysById = new Map();
  specs = new Map();
  /** What to call each operation in the story, by its id. */
  actions = new Map();
  /** The request behind each operation, from the moment that it is saved, by the operation's id. */
  requests = new Map();
  /** The operations that a person began by retrying another, which may have been automatic: the first one's id, by theirs. */
  retries = new Map();
  /** Disks whose deletion has been asked for, by name. */
  doomedDisks = new Set();
  /** Those of them that were kept by then, by platform id. Each is deleted by an operation of its own. */
  doomedKeptDisks = new Set();
  /** The deployments whose provision has succeeded, with when. */
  built = new Map();
  meddlings = [];
  /** The machines and disks that others have put into a deployment, by id: its name, and the machine they are on. */
  strangers = new Map();
  /** What each plan that was shown would lose, by the id of the operation that it was approved for. */
  shownToApprovers = new Map();
  /** The deployments whose protection a person has lifted. */
  unprotected = new Set();
  /** The times for which Tenure did not run at all. */
  outages = [];
  /** The extensions and pauses that were acknowledged, and the events that reached the webhook. */
  extensions = [];
  pauses = [];
  notices = [];
  /** When each rollout's cancel was acknowledged, until it is resumed. */
  cancelledRollouts = new Map();
  /** The deployments whose lease was seen to have run its whole course. */
  lapsed = new Set();
  /** The deployment that was destroyed under an undo window, and whether its restore was accepted. */
  undo = undefined;
  /** What an owner does, once, on hearing that a lease's destroy has been admitted. */
  whenDestroyIsQueued = new Map();
  /** The approvers who have said yes to each operation, by its id. */
  approvers = new Map();
  whenApprovalIsNeeded = undefined;
  /** Whose thing each import named, by the name that the import asked for. */
  importedFrom = new Map();
  /** Tenure's latest record of each deployment: a claim to be checked, and no evidence. */
  records = new Map();
  /** The ids of the deployments whose names have been used again. */
  formerHolders = new Set();

  constructor(public stage) {
    this.owners = ownersIn(stage.history);
  }

  noteAsked(deployment, request) {
    const key = request.spec ? deployment : `key-${this.asked.size}`;
    this.asked.set(key, { ...request, deployment, askedAt: this.stage.clock.now() });
    if (request.spec) this.specs.set(deployment, request.spec);
    if (request.action === 'remove-disk') this.doomedDisks.add(request.disk);
    return key;
  }

  noteOperation({
    id,
    action,
    deployment,
    deploymentId,
    reason,
    createdAt,
    scheduledTask,
    lapsesAt,
    retryOf,
    trigger,
  }) {
    this.actions.set(id, `the ${trigger}’s ${action}`);
    if (retryOf) this.retries.set(id, this.retries.get(retryOf) ?? retryOf);
    if (lapsesAt) this.whenApprovalIsNeeded?.({ id, action, deployment, trigger });
    if (scheduledTask && action === 'destroy') {
      this.whenDestroyIsQueued.get(deployment)?.();
      this.whenDestroyIsQueued.delete(deployment);
    }
    const request = this.asked.get(action === 'provision' ? deployment : (this.keysById.get(id) ?? reason));
    // The simulator's inventory knows what was imported by its first name.
    const known = this.importedFrom.get(deployment) ?? deployment;
    if (request)
      this.requests.set(id, {
        ...request,
        deployment: known,
        deploymentId,
        isOnImport: known !== deployment,
        acceptedAt: createdAt,
      });
  }

  /** What was asked of a name's last holder gives no leave to touch the next. */
  noteRecord(record) {
    const before = this.records.get(record.name);
    this.records.set(record.name, record);
    if (!before || before.id === record.id) return;
    this.formerHolders.add(before.id);
    this.built.delete(record.name);
  }

  /** The requests for an action that were accepted, retries included. */
  accepted(action, deployment = undefined) {
    const isMeant = (request) =>
      request.deployment === deployment && !this.formerHolders.has(request.deploymentId);
    return [...this.requests.values()].filter(
      (request) => request.action === action && (!deployment || isMeant(request)),
    );
  }

  /** Whether the whole deployment may go. */
  isCondemned(deployment) {
    return this.accepted('destroy', deployment).length > 0 || this.lapsed.has(deployment);
  }

  hasPlatformExpired(deployment) {
    return this.stage.world.journal.expiries.some((expiry) => expiry.deployment === deployment);
  }

  isSomeoneElses = ({ id, attachedTo }) => this.strangers.has(id) || this.strangers.has(attachedTo);

  /** Whether it was asked for, and is done, that Tenure forget it. */
  isReleased(deployment) {
    return (
      this.records.get(deployment)?.gone === 'released' && this.accepted('release', deployment).length > 0
    );
  }

  inventory() {
    const { world, platforms } = this.stage;
    world.catchUp();
    const items = platforms.flatMap(inventoryOf);
    return new Inventory(items, this.owners);
  }

  isPlatformIdle() {
    const { world, platforms } = this.stage;
    world.catchUp();
    return (
      world.journal.tasks.every(({ endedAt }) => endedAt) &&
      !platforms.some((platform) => platform.awaitingApproval?.().length > 0)
    );
  }
}
