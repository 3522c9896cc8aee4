// Someone rolls a few steps out over the history's deployments, and may cancel and resume that. Changes are frozen.
import { MINUTE } from '../virtual-clock.ts';
import { pauseDuring } from './timekeeping.ts';

async function untilAnswered(path, body, headers, { clock, cloud }) {
  for (let attempt = 0; attempt < 8; attempt++) {
    const answer = await cloud.request('POST', path, body, headers);
    if (answer && answer.status < 500) return answer;
    await clock.sleep(3000);
  }
  return undefined;
}

async function rollOut({ name, steps, terms, cancelAfter, retryFailed }, stage) {
  const { clock, ledger, note } = stage;
  const names = [...new Set([name, ...ledger.built.keys()])];
  const keyed = steps.map((step) => ({ ...step, reason: ledger.noteAsked(name, step) }));
  const request = { select: { names }, steps: keyed, ...terms };
  const answer = await untilAnswered('/rollouts', request, { 'idempotency-key': keyed[0].reason }, stage);
  note(`Asked for the rollout ${JSON.stringify(request)}: ${answer?.body.detail ?? answer?.body.id}`);
  if (answer?.status !== 202 || cancelAfter === undefined) return;

  const { id } = answer.body;
  await clock.sleep(cancelAfter);
  const cancel = await untilAnswered(`/rollouts/${id}/cancel`, {}, {}, stage);
  if (cancel?.status === 202) ledger.cancelledRollouts.set(id, clock.time);
  note(`Asked to cancel rollout ${id}: ${cancel?.body.detail ?? cancel?.status}`);
  await clock.sleep(2 * MINUTE);
  ledger.cancelledRollouts.delete(id);
  const resume = await untilAnswered(`/rollouts/${id}/resume`, { retryFailed }, {}, stage);
  note(`Asked to resume rollout ${id}: ${resume?.body.detail ?? resume?.status}`);
}

export const rolloutSteps = {
  'roll-out': {
    weight: 3,
    draw({ chance, deployment }) {
      // Most other deployments have no such machine, and fail at that step.
      const drawStep = () =>
        chance.happens(0.5)
          ? { action: 'refresh' }
          : {
              action: chance.pick(['reboot', 'power-on', 'power-off']),
              machines: [chance.pick(deployment.machines)],
            };
      return {
        steps: Array.from({ length: chance.between(1, 2) }, drawStep),
        terms: {
          batchSize: chance.pick([1, 1, 2]),
          maxFailures: chance.pick([0, 0, 1]),
          pause: chance.pick(['0m', '20s']),
        },
        cancelAfter: chance.pick([undefined, 500, 5000, 30_000]),
        retryFailed: chance.happens(0.5),
      };
    },
    play: rollOut,
  },
  freeze: {
    weight: 2,
    draw: ({ chance }) => ({ seconds: chance.pick([10, 30, 90]) }),
    play: ({ seconds }, stage) =>
      pauseDuring(() => stage.clock.sleep(seconds * 1000), stage, { freeze: true }),
  },
};
