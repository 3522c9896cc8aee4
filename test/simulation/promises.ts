// The checks. They go by what the simulator has, never by what Tenure believes.
import { inspect } from 'node:util';
import { SECRET, SMALLEST_DISK_GB } from './history.ts';

const identityOf = ({ kind, name, sizeGb }) => {
  if (kind === 'disk') return sizeGb > SMALLEST_DISK_GB && `the disk of ${Math.floor(sizeGb / 10) * 10} GB`;
  if (kind === 'machine') return `the machine ${/^m\d+/.exec(name)?.[0] ?? name}`;
  return kind === 'deployment' && `the deployment ${name}`;
};
const isSomeoneElses = ({ name }) => name.startsWith('theirs');
const isOpen = ({ state }) => state !== 'succeeded' && state !== 'failed';

export class Promises {
  violations = [];
  /** Each accepted operation's request, by its id. */
  requests = new Map();
  /** When someone else last meddled with each deployment. */
  meddledAt = new Map();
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
  ) {}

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
    this.records.set(record.name, record);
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
  afterMeddling(name) {
    const inventory = this.inventory();
    this.meddledAt.set(name, this.scene.clock.time);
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
    const marked = new Set(
      records.filter(({ calls }) => calls.some(isMarker)).map(({ platform }) => platform),
    );
    for (const item of inventory.values()) {
      const isKnown =
        recorded.has(item.id) || marked.has(item.platform) || item.kind === 'other' || isSomeoneElses(item);
      if (!isKnown) this.broken('nothing of ours is forgotten', `${item.kind} ${item.name}`);
    }
  }

  checkSuccess(record, id, inventory) {
    const left = record.inventory.find(
      ({ platformId, handedOver }) => !handedOver && inventory.has(platformId),
    );
    if (record.gone === 'destroyed' && left)
      this.broken('destroyed means absent', `${left.name} of ${record.name}`);

    const request = this.requests.get(id);
    if (!request || this.meddledAt.get(record.name) >= request.at) return;
    const isNamed = ({ name, component }) => [name, component].includes(request.machines?.[0]);
    const machine = inventory.get(record.observed?.machines.find(isNamed)?.platformId);
    const sized = [...inventory.values()].find(({ sizeGb }) => sizeGb === request.sizeGb);
    const isTrue = {
      'power-on': () => machine?.power === 'on',
      'power-off': () => machine?.power === 'off',
      resize: () => machine?.cpus === request.cpus,
      'add-disk': () => machine && sized?.attachedTo === machine.id,
      'grow-disk': () => sized,
      'add-machines': () =>
        [...inventory.values()].some(
          (item) => identityOf(item) === `the machine ${request.machines[0].name}` && item.power === 'on',
        ),
      'remove-machines': () =>
        ![...inventory.values()].some((item) => identityOf(item) === `the machine ${request.machines[0]}`),
    }[request.action];
    if (isTrue && !isTrue())
      this.broken('succeeded means true', `${JSON.stringify(request)} on ${record.name}`);
  }

  /** Once the faults have stopped and every deployment has been refreshed. */
  checkAtRest({ table, published }) {
    const inventory = this.checkPlatform();
    const records = table.records('deployment');
    this.checkNothingIsForgotten(inventory, isOpen);
    for (const { name, platformId, power, cpus } of records.flatMap(
      ({ observed }) => observed?.machines ?? [],
    )) {
      const real = inventory.get(platformId);
      if (real?.power !== power || real.cpus !== (cpus ?? real.cpus))
        this.broken('records match the platform', `${name} is ${JSON.stringify(real)}`);
    }

    const [holder] = table.records('slots').flatMap(({ holders }) => holders);
    if (holder) this.broken('no slot stays held', holder.deployment);
    for (const { id, outcome } of table.records('operation')) {
      const types = published.filter(({ operationId }) => operationId === id).map(({ type }) => type);
      const wasRefusedLate = outcome.status === 'rejected' && !outcome.stage;
      const hasEvents = types.includes('operation.accepted') && types.includes(`operation.${outcome.status}`);
      if (!hasEvents && !wasRefusedLate) this.broken('every change has its event', `${id} has ${types}`);
    }
  }
}
