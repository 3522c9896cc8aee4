import { boundaries } from '../steps/timekeeping.ts';
import { DAY, HOUR, MINUTE } from '../virtual-clock.ts';

/** Between a step's reading of the pauses and its write. */
const RACE_MS = 1000;

const minutes = (duration) => parseInt(duration) * MINUTE;

function lastBoundaryAt(time) {
  const midnight = time - (time % DAY);
  return [midnight - DAY, midnight]
    .flatMap((day) => boundaries.map(([at, power]) => ({ at: day + Date.parse(`1970-01-01T${at}Z`), power })))
    .findLast(({ at }) => at <= time);
}

/** Leases and schedules, judged by what people were told and what the platform did. */
export function timekeeping({ clock, history, ledger, world, broken }) {
  const tooEarly = (name, why) => broken('a lease never destroys without warning', `${name}: ${why}`);
  /** When a person or an outsider last had a hand in each deployment's power. */
  const touchedAt = new Map();

  function promisedUntil(name) {
    const { spec, askedAt } = ledger.asked.get(name);
    const extensions = ledger.extensions
      .filter((each) => each.name === name)
      .map(({ until }) => Date.parse(until));
    return Math.max(Date.parse(askedAt) + (spec.lease ? minutes(spec.lease.term) : Infinity), ...extensions);
  }

  const pausedSince = (time) =>
    ledger.pauses.reduce(
      (sum, { since, until }) => sum + Math.max(0, Math.min(until, clock.time) - Math.max(since, time)),
      0,
    );

  function checkDestroyIsDue(name) {
    const graceHasPassedSince = (time) =>
      clock.time - time - pausedSince(time) >= minutes(ledger.specs.get(name).lease.grace) - RACE_MS;
    const notices = ledger.notices.filter(
      ({ event }) =>
        event.deployment === name &&
        event.type === 'lease.expired' &&
        Date.parse(event.expiresAt) >= promisedUntil(name),
    );
    const [notice] = notices;
    if (clock.time < promisedUntil(name)) tooEarly(name, 'its lease has not ended');
    else if (!notice || !graceHasPassedSince(notice.at)) tooEarly(name, 'nobody was told a grace ago');
    // No grace here is as long as a day, so each starts afresh after the first outage within it.
    const outage = ledger.outages.find(({ since, until }) => since > notice?.at && until - since > HOUR);
    const stoppedSince = (time) =>
      Date.parse(ledger.records.get(name).desired.lease.expiry.stoppedAt) >= time;
    const isRepeated = ({ at }) => at >= outage.until && graceHasPassedSince(at);
    if (outage && !notices.some(isRepeated) && !stoppedSince(outage.until))
      broken('a destroy is announced again after an outage', name);

    for (const { id, power } of ledger.inventory().machinesOf(name)) {
      // A suspended machine that is then powered off has not run meanwhile.
      const changes = world.journal.power.filter(({ machine }) => machine === id);
      const stoppedAt = changes[changes.findLastIndex(({ to }) => to === 'on') + 1]?.at;
      if (power === 'on' || (stoppedAt && !graceHasPassedSince(Date.parse(stoppedAt))))
        tooEarly(name, `${id} was not stopped a grace ago`);
    }
    ledger.lapsed.add(name);
  }

  function checkAtRest({ name, gone, whole, createdAt }, inventory) {
    const spec = ledger.specs.get(name);
    // Nothing can change a parked machine's power until a person frees it, nor that of one which waits for it.
    const { first, then } = history.orders?.[name] ?? {};
    const pair = first ? [first, then].map((each) => inventory.machine(name, each)) : [];
    const waiting = pair.some((machine) => machine?.isParked) ? pair : [];
    const powers = inventory
      .machinesOf(name)
      .filter((machine) => !machine.isParked && !waiting.includes(machine))
      .map(({ power }) => (power === 'suspended' ? 'off' : power));
    const extensionsAsked = [...ledger.asked.values()].filter(
      (request) => request.deployment === name && request.until,
    );
    // The retry of a provision that made nothing starts the lease afresh.
    const freshEnds = [...ledger.requests.values()]
      .filter((request) => request.deployment === name && request.spec?.lease)
      .map(({ acceptedAt }) => Date.parse(acceptedAt) + minutes(spec.lease.term));
    const latestEnd = Math.max(
      promisedUntil(name),
      ...freshEnds,
      ...extensionsAsked.map(({ until }) => Date.parse(until)),
    );
    if (gone || !whole || ledger.hasPlatformExpired(name) || ledger.undo?.name === name) return;

    if (latestEnd < clock.time - 10 * MINUTE && powers.includes('on'))
      broken('what has expired is stopped', name);
    const { at, power } = lastBoundaryAt(clock.time);
    const isOwed =
      at > Math.max(Date.parse(createdAt), touchedAt.get(name) ?? 0) && at < clock.time - 10 * MINUTE;
    if (
      spec.schedule &&
      promisedUntil(name) > clock.time &&
      isOwed &&
      powers.some((other) => other !== power)
    )
      broken('a schedule catches up', `${name} is ${powers}, not ${power}`);
  }

  return {
    onRecord({ name, desired, work: { queue, run } }, before) {
      const [holder] = queue;
      const beginsNow = run?.begunAt && !(before?.work.run?.begunAt && before.work.queue[0].id === holder.id);
      if (
        !beginsNow ||
        !holder.scheduledTask ||
        ['renew-lease', 'refresh', 'run-hooks'].includes(holder.action)
      )
        return;
      if (
        ledger.pauses.some(
          ({ since, until }) => since < Date.parse(run.begunAt) - RACE_MS && clock.time < until,
        )
      )
        broken('a pause stops what is automatic', `${holder.action} of ${name}`);
      if (holder.action === 'destroy' && !desired.recycled) checkDestroyIsDue(name);
    },

    onOutcome({ id, record, request, outcome }) {
      // Whoever cancels a schedule's operation, or stops its execution, has overruled that boundary.
      const wasOverruled = !request && outcome.error?.code === 'cancelled';
      const wasAskedFor = request ? request.action !== 'refresh' : ledger.retries.has(id);
      if (wasOverruled || wasAskedFor) touchedAt.set(record.name, clock.time);
    },

    afterMeddling() {
      touchedAt.set(ledger.meddlings.at(-1).name, clock.time);
    },

    atRest(inventory) {
      for (const record of ledger.records.values())
        if (ledger.specs.has(record.name)) checkAtRest(record, inventory);
    },
  };
}
