// The checks. They go by what the simulator has, never by what Tenure believes.
import { inspect } from 'node:util';
import { SECRET } from './history.ts';
import { identityOf, machineNamed, ownersIn } from './identities.ts';
import { isCarriedOut } from './outcomes.ts';

const isSomeoneElses = ({ name }) => name.startsWith('theirs');
const isOpen = ({ state }) => state !== 'succeeded' && state !== 'failed';

export class Promises {
  violations = [];
  /** Each accepted operation's request, by its id. */
  requests = new Map();
  /** What others have done to machines, and when. */
  meddlings = [];
  /** The platform ids of a catalog deployment's machines, which requests name by component. */
  components = new Map();
  /** What must not be deleted, by platform id, with why. */
  precious = new Map();
  /** Disks whose deletion has been asked for, by name. */
  doomed = new Set();
  destroyAsked = new Set();
  judged = new Set();
  records = new Map();
  bystanders = new Map();

  constructor(
    public scene,
    public history,
  ) {
    this.ownerOf = ownersIn(history);
  }

  broken(promise, detail) {
    this.violations.push({ promise, detail });
    this.scene.note(`BROKEN: ${promise}: ${detail}`);
  }

  inventory() {
    this.scene.world.catchUp();
    return new Map(
      this.scene.platforms
        .flatMap((platform) => platform.inventory().map((item) => ({ ...item, platform: platform.name })))
        .map((item) => [item.id, item]),
    );
  }

  leaves(value) {
    const text = typeof value === 'string' ? value : JSON.stringify(value ?? '');
    if (text.includes(SECRET) || text.includes('simulated-password'))
      this.broken('no secret gets out', text.slice(0, 300));
  }

  logged(level, message, fields) {
    this.leaves(inspect(fields));
    if (level === 'error')
      this.broken('nothing fails unexpectedly', `${message} ${inspect(fields).slice(0, 900)}`);
  }

  afterCall(isChange) {
    if (isChange) this.checkPlatform();
  }

  afterWrite({ sk, data }) {
    this.leaves(data);
    if (sk !== 'deployment') return;
    const record = JSON.parse(data);
    this.checkTurns(this.records.get(record.name), record);
    this.records.set(record.name, record);
    for (const { component, platformId } of record.observed?.machines ?? [])
      this.components.set(component, platformId);
    for (const { id, outcome } of record.ended.filter(({ id }) => !this.judged.has(id))) {
      this.judged.add(id);
      this.scene.note(
        `${record.name}: ${this.requests.get(id)?.action ?? 'an operation'} ${outcome.status} ${outcome.error?.detail ?? ''}`,
      );
      const inventory = this.checkPlatform();
      if (outcome.status === 'succeeded') this.checkSuccess(record, id, inventory);
      this.notePrecious(record, inventory);
    }
  }

  /** Only the operation at the head of the queue may send a call, or end with a result. */
  checkTurns(before, { name, calls, ended }) {
    if (!before) return;
    const isNew = (call) =>
      !before.calls.some(({ key, operationId }) => key === call.key && operationId === call.operationId);
    const endsNow = ({ id, outcome }) =>
      (outcome.stage ?? outcome.status === 'succeeded') && !before.ended.some((other) => other.id === id);
    const actors = [
      ...calls.filter(isNew).map(({ operationId }) => operationId),
      ...ended.filter(endsNow).map(({ id }) => id),
    ];
    const intruder = actors.find((id) => id !== before.queue[0]?.id);
    if (intruder) this.broken('one operation at a time', `${intruder} worked on ${name} out of turn`);
  }

  notePrecious({ name, inventory, protected: isProtected, whole, observed }, present) {
    for (const item of inventory.filter(({ platformId, broken }) => present.has(platformId) && !broken)) {
      if (isProtected && whole && item.kind !== 'other' && !item.handedOver)
        this.precious.set(item.platformId, { ...item, why: 'protected' });
      else if (item.keep && !this.doomed.has(item.name))
        this.precious.set(item.platformId, { ...item, why: 'marked keep' });
    }
    const bystander = observed?.machines.find((machine) =>
      [machine.name, machine.component].includes(this.history.bystanders[name]),
    );
    if (whole && bystander && !this.bystanders.has(name))
      this.bystanders.set(name, { id: bystander.platformId, since: this.scene.clock.now() });
  }

  /** What others have deleted is not held against Tenure. */
  afterMeddling(meddling) {
    const inventory = this.inventory();
    this.meddlings.push({ ...meddling, at: this.scene.clock.time });
    for (const id of this.precious.keys()) if (!inventory.has(id)) this.precious.delete(id);
    for (const item of inventory.values())
      if (isSomeoneElses(item)) this.precious.set(item.id, { ...item, why: 'someone else’s' });
  }

  checkPlatform() {
    const inventory = this.inventory();
    const identities = [...inventory.values()].map(identityOf).filter(Boolean);
    const twice = identities.find((identity, index) => identities.indexOf(identity) !== index);
    if (twice) this.broken('nothing is made twice', twice);

    for (const [id, { name, why }] of this.precious) {
      const wasAskedFor = why === 'marked keep' && this.doomed.has(name);
      if (!inventory.has(id) && !wasAskedFor)
        this.broken('what must stay is not deleted', `${name}, which was ${why}`);
    }
    // While work goes on, a call that has ended also counts, since its result has yet to be read.
    this.checkNothingIsForgotten(inventory, () => true);
    for (const [name, { id, since }] of this.bystanders) {
      const change = this.scene.world.journal.power.find(({ machine, at }) => machine === id && at > since);
      if (change && !this.destroyAsked.has(name))
        this.broken('siblings keep their power', `${id} of ${name} went ${change.to}`);
    }
    return inventory;
  }

  checkNothingIsForgotten(inventory, isMarker) {
    const records = [...this.records.values()].filter(({ gone, transfers }) => !gone || transfers.length > 0);
    const recorded = new Set(
      records.flatMap((record) => record.inventory.map(({ platformId }) => platformId)),
    );
    const mayCreate = (call) =>
      isMarker(call) && (call.makes || call.covers.some((key) => key.startsWith('create')));
    const marked = new Set(records.filter(({ calls }) => calls.some(mayCreate)).map(({ name }) => name));
    for (const item of inventory.values()) {
      const isKnown =
        recorded.has(item.id) ||
        item.kind === 'other' ||
        isSomeoneElses(item) ||
        marked.has(this.ownerOf(item, inventory));
      if (!isKnown) this.broken('nothing of ours is forgotten', `${item.kind} ${item.name}`);
    }
  }

  checkSuccess(record, id, inventory) {
    const items = [...inventory.values()];
    const isOwn = (item) => this.ownerOf(item, inventory) === record.name;
    if (record.gone === 'destroyed') {
      const held = new Set(
        record.inventory.filter((item) => !item.handedOver).map((item) => item.platformId),
      );
      // A loose disk may have been kept. One that nobody keeps counts as forgotten.
      const left = items.find((item) => held.has(item.id) || (item.kind !== 'disk' && isOwn(item)));
      if (left) this.broken('destroyed means absent', `${left.name} of ${record.name}`);
    }

    const request = this.requests.get(id);
    if (!request) return;
    const [named] = request.action === 'provision' ? [] : (request.machines ?? []);
    const machine =
      named &&
      (items.find((item) => identityOf(item) === machineNamed(named.name ?? named)) ??
        inventory.get(this.components.get(named)));
    const couldHaveUndoneIt = ({ name, machineId, event, at }) =>
      name === record.name &&
      at >= request.at &&
      (event === 'delete' ? !machine : event === 'power-off' && machineId === machine?.id);
    if (
      !this.meddlings.some(couldHaveUndoneIt) &&
      !isCarriedOut(request, { items, isOwn, machine, doomed: this.doomed })
    )
      this.broken('succeeded means true', `${JSON.stringify(request)} on ${record.name}`);
  }

  /** Once the faults have stopped and every deployment has been refreshed. */
  checkAtRest({ table, published }) {
    const inventory = this.checkPlatform();
    const records = table.records('deployment');
    this.checkNothingIsForgotten(inventory, isOpen);
    for (const record of records.filter(({ gone }) => !gone)) this.checkRecord(record, inventory);

    const [holder] = table.records('slots').flatMap(({ holders }) => holders);
    if (holder) this.broken('no slot stays held', holder.deployment);
    for (const { id, outcome } of table.records('operation')) {
      const types = published.filter(({ operationId }) => operationId === id).map(({ type }) => type);
      const wasRefusedLate = outcome.status === 'rejected' && !outcome.stage;
      const hasEvents = types.includes('operation.accepted') && types.includes(`operation.${outcome.status}`);
      if (!hasEvents && !wasRefusedLate) this.broken('every change has its event', `${id} has ${types}`);
    }
    for (const { id, name, eventCount, keptDisk } of records) {
      const sent = new Set(
        published.filter((event) => event.deploymentId === id).map((event) => event.sequence),
      );
      if (sent.size !== eventCount)
        this.broken('every change has its event', `${name} has ${sent.size} of ${eventCount} on the bus`);
      const tellsOfIt = ({ type, message }) => type === 'disk.kept' && message.includes(keptDisk.id);
      if (keptDisk && !published.some(tellsOfIt))
        this.broken('every change has its event', `nothing says that ${keptDisk.name} was kept`);
    }
  }

  checkRecord({ observed, keptDisk }, inventory) {
    const compare = ({ name, platformId }, recorded) => {
      const real = inventory.get(platformId);
      if (!real || Object.entries(recorded).some(([field, value]) => real[field] !== value))
        this.broken('records match the platform', `${name} is ${JSON.stringify(real)}`);
    };
    if (keptDisk) return compare(keptDisk, { sizeGb: keptDisk.sizeGb, attachedTo: undefined });
    for (const machine of observed?.machines ?? []) {
      const { power, cpus, platformId, disks } = machine;
      compare(machine, cpus ? { power, cpus } : { power });
      for (const disk of disks) compare(disk, { sizeGb: disk.sizeGb, attachedTo: platformId });
    }
  }
}
