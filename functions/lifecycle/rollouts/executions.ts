// Keeps an execution at work on each rollout that has not ended. All its progress is in the table.
import type { RolloutRecord } from '../../../model/records/rollout.ts';
import { withEvent } from '../../rules/operations/events.ts';
import { cancelled, executionOf } from '../../rules/rollouts/course.ts';
import { describeEnd } from '../../rules/rollouts/views.ts';
import type { Key } from '../ports/infrastructure.ts';
import { settle } from '../queue/settle.ts';
import type { Services } from '../services.ts';

/** Starting the same name again is harmless. If this fails, the tick does it. */
export async function launch({ workflows, log }: Services, rollout: RolloutRecord): Promise<void> {
  if (rollout.end) return;
  await workflows
    .start('rollout', executionOf(rollout), { rolloutId: rollout.id, looks: 0 })
    .catch((error: unknown) => {
      log.error('Left for the next tick', { rolloutId: rollout.id, error });
    });
}

/** Retires the execution that `rollout` names, unless that has been done already, and starts the next. */
export async function handOver(
  services: Services,
  rollout: RolloutRecord,
  revise = (latest: RolloutRecord) => latest,
): Promise<void> {
  const next = await services.store.rollouts.update(rollout.id, (latest) =>
    latest.attempt === rollout.attempt && !latest.end
      ? revise({ ...latest, attempt: latest.attempt + 1 })
      : latest,
  );
  await launch(services, next);
}

/** For the tick. Stopping a rollout's execution in the Step Functions console cancels it, as it does an operation. */
export async function keepGoing(services: Services, key: Key): Promise<void> {
  const { store, workflows, clock } = services;
  const rollout = (await store.rollouts.readAt(key))?.value;
  if (!rollout) return;
  if (rollout.end) return announceEnd(services, rollout);

  const status = await workflows.statusOf('rollout', executionOf(rollout));
  if (status === 'missing') await launch(services, rollout);
  if (status === 'ended') await handOver(services, rollout);
  if (status === 'stopped')
    await handOver(services, rollout, (latest) => cancelled(latest, { actor: 'console', at: clock.now() }));
}

/** Nobody may be watching at night. An event belongs to a deployment, so this one goes with one that did not get through. */
export async function announceEnd(services: Services, rollout: RolloutRecord): Promise<void> {
  const { store, clock } = services;
  const { id, end, round } = rollout;
  if (!end?.announceUnder) return;
  const lastFailure = round.lastFailed ? ` The last to fail was ${round.lastFailed}.` : '';
  const record = await store.deployments.update(end.announceUnder, (latest) =>
    withEvent(latest, {
      type: `rollout.${end.status}`,
      at: clock.now(),
      message: describeEnd(rollout) + lastFailure,
      remedy: { kind: 'review-rollout', params: { id } },
      rolloutId: id,
      actor: round.requester.name,
    }),
  );
  await store.rollouts.update(id, (latest) =>
    latest.end?.at === end.at ? { ...latest, end: { ...end, announceUnder: undefined } } : latest,
  );
  await settle(services, record);
}
