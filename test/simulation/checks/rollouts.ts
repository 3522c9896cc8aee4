/** Between a step's reading of a freeze or a rollout, and its write. */
const RACE_MS = 1000;
const NEVER_FROZEN = ['extend-lease', 'renew-lease', 'refresh', 'run-hooks'];

/** A freeze holds what people ask for, and a rollout keeps to its batches, its limits and a cancel. */
export function rollouts(stage) {
  const { clock, ledger, broken } = stage;
  const stored = (kind) => stage.cloud.table.records(kind);
  const strays = (detail) => broken('a rollout keeps to its course', detail);
  /** The deployments on which an operation of each rollout has failed, by the rollout's id. */
  const failures = new Map();

  function checkMayBegin({ name, gone }, { action, scheduledTask, rolloutId }, begunAt) {
    const wasBefore = (time) => time < Date.parse(begunAt) - RACE_MS;
    const isFrozen = ledger.pauses.some(
      ({ freeze, since, until }) => freeze && wasBefore(since) && clock.time < until,
    );
    if (isFrozen && !gone && !scheduledTask && !NEVER_FROZEN.includes(action))
      broken('a freeze holds changes', `${action} of ${name}`);
    if (wasBefore(ledger.cancelledRollouts.get(rolloutId)))
      strays(`${action} of ${name} began after the cancel`);
    const notAfter = rolloutId && stored('rollout').find(({ id }) => id === rolloutId).batch?.notAfter;
    if (wasBefore(Date.parse(notAfter))) strays(`${action} of ${name} began after its batch's time`);
  }

  function checkMayJoin(name, { rolloutId }) {
    const { batchSize, maxFailures, round } = stored('rollout').find(({ id }) => id === rolloutId);
    const atWork = [...ledger.records.values()].filter(({ work }) =>
      work.queue.some((each) => each.rolloutId === rolloutId),
    );
    // What a cancel left in a queue ends without beginning.
    if (round.number > 1 || round.isCancelled) return;
    if (atWork.filter((other) => other.name !== name).length >= batchSize)
      strays(`${name} is one too many for a batch`);
    if (batchSize === 1 && failures.get(rolloutId)?.size > maxFailures)
      strays(`${name} was begun after too many failures`);
  }

  return {
    onRecord({ name, gone, work }, before) {
      const [holder] = work.queue;
      const hadBegun = before?.work.run?.begunAt && before.work.queue[0].id === holder?.id;
      // One whose work was sent with an earlier operation's only reads the result.
      if (work.run?.begunAt && !hadBegun && !work.calls.some(({ batchedOperations }) => batchedOperations))
        checkMayBegin({ name, gone }, holder, work.run.begunAt);
      for (const operation of work.queue)
        if (operation.rolloutId && !before?.work.queue.some(({ id }) => id === operation.id))
          checkMayJoin(name, operation);
    },

    onOutcome({ id, record, outcome }) {
      const { rolloutId } = stored('operation').find((operation) => operation.id === id) ?? {};
      if (rolloutId && outcome.error && outcome.error.code !== 'frozen')
        failures.set(rolloutId, new Set([...(failures.get(rolloutId) ?? []), record.name]));
    },

    atRest() {
      for (const { id, steps, counts } of stored('rollout')) {
        const done = stored('operation').filter(
          ({ rolloutId, outcome }) => rolloutId === id && outcome.status === 'succeeded',
        );
        const stepsDone = done.map(({ deployment, reason }) => `${deployment} ${reason}`);
        if (new Set(stepsDone).size < stepsDone.length)
          strays(`a step was done twice: ${stepsDone.join(', ')}`);
        const retriedByHand = ledger.retries.size;
        if (done.length + retriedByHand < counts.succeeded * steps.length)
          strays(`${id} counts a success that never happened`);
      }
    },
  };
}
