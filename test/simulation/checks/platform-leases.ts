import { DAY, HOUR } from '../virtual-clock.ts';

/** A platform's own lease never ends unannounced on a deployment that Tenure knows. */
export function platformLeases(stage) {
  const { ledger, world, broken } = stage;
  let judged = 0;
  let wasALeaseLeftOut = false;
  /** When each deployment's lease showed again, after an answer had left it out. */
  const shownAgainAt = new Map();

  function checkWasAnnounced({ at, deployment }) {
    const time = Date.parse(at);
    const names = [
      deployment,
      ...[...ledger.importedFrom].flatMap(([heir, source]) => (source === deployment ? [heir] : [])),
    ];
    const isKnown = names.some(
      (name) => ledger.records.get(name)?.observed.latest?.machines.length && !ledger.records.get(name).gone,
    );
    // Its warning is due 12 hours ahead.
    const wasDown = ledger.outages.some(({ since, until }) => since < time && until > time - 12 * HOUR);
    const wasHidden = names.some((name) => shownAgainAt.get(name) > time - 12 * HOUR);
    const tellsOfIt = (event) =>
      names.includes(event.deployment) &&
      event.at <= at &&
      (event.type === 'lease.expired' ||
        (event.type === 'lease.warning' && Math.abs(Date.parse(event.expiresAt) - time) < DAY));
    if (isKnown && !wasDown && !wasHidden && !stage.cloud.published.some(tellsOfIt))
      broken(
        'a platform’s lease never ends unannounced',
        `${deployment} at ${at}: ${JSON.stringify(ledger.records.get(deployment)?.observed.platformLease)}`,
      );
  }

  return {
    onFlaw(flaw) {
      wasALeaseLeftOut ||= /lease/i.test(flaw);
    },

    onRecord({ name, observed }, before) {
      const hadNone = before?.observed.latest?.exists && !before.observed.platformLease;
      if (wasALeaseLeftOut && hadNone && observed.platformLease) shownAgainAt.set(name, stage.clock.time);
    },

    onPlatform() {
      const { expiries } = world.journal;
      expiries.slice(judged).forEach(checkWasAnnounced);
      judged = expiries.length;
    },
  };
}
