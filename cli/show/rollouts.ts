import { rolloutLimits, rolloutProgress, rolloutSteps, whyHalted } from '../../client/wording.ts';
import type { Rollout, RolloutPlan, RolloutSummary } from '../../model/rollout.ts';
import { countOf, listOf } from '../../model/wording.ts';
import type { Colors } from '../terminal.ts';
import { facts, type Listing, moment, paragraphs, table, withMoments, wordLists } from './format.ts';
import { planTable } from './plans.ts';
import { explained } from './problems.ts';

export function rolloutHeadline({ id, status, counts, batchSize }: RolloutSummary): string {
  return `Rollout ${id} is ${status}: ${countOf(counts.total, 'deployment')}, ${batchSize} at a time.`;
}

export function rolloutList(rollouts: RolloutSummary[]): Listing {
  const rows = rollouts.map((rollout) => [
    rollout.id,
    rollout.status,
    rollout.steps.map(({ action }) => action).join(', '),
    rolloutProgress(rollout),
    moment(rollout.startAt ?? rollout.createdAt),
    rollout.actor,
  ]);
  return {
    headings: ['rollout', 'status', 'steps', 'progress', 'start', 'by'],
    rows,
    none: 'There are no rollouts.',
  };
}

function wayOn({ id, done, items, counts: { total, succeeded, failed } }: Rollout): string | false {
  const commands = [
    succeeded + failed < total && `To go on with the rest, run: tenure rollout resume ${id}`,
    failed > 0 && `To try again where it failed, run: tenure rollout resume ${id} --retry-failed`,
    items.some(({ error }) => error?.remedy?.kind === 'consent') &&
      'Resuming repeats the same steps. To add an option to them, start a new rollout.',
  ];
  return done && commands.filter(Boolean).join('\n');
}

/** The summary comes last, where a long list does not scroll it away. */
export function rolloutDetails(colors: Colors, rollout: Rollout): string {
  const { id, status, batchSize, pause, interventions } = rollout;
  const rows = rollout.items.map(({ deployment, status, operations, error, waitingFor }) => [
    deployment,
    status,
    operations.at(-1),
    error ? explained(error) : waitingFor && `Waiting for ${waitingFor}.`,
  ]);
  const last = interventions.at(-1);
  const failed = rollout.items.filter((item) => item.status === 'failed').map(({ deployment }) => deployment);
  return paragraphs(
    table(colors, ['deployment', 'status', 'last operation', 'note'], rows),
    facts(colors, {
      Rollout: id,
      Status: status,
      Why: whyHalted(rollout),
      'Waiting for': rollout.waitingFor && withMoments(rollout.waitingFor),
      Progress: rolloutProgress(rollout),
      Failed: failed.length > 0 ? listOf(failed) : undefined,
      Steps: rolloutSteps(rollout).join(', then '),
      Batches: `${batchSize} at a time${pause ? `, ${pause} apart` : ''}`,
      'Halts after': rolloutLimits(rollout),
      Asked: `${moment(rollout.createdAt)}, by ${rollout.actor}`,
      Start: moment(rollout.startAt),
      Reason: rollout.reason,
      [last?.kind === 'resumed' ? 'Resumed' : 'Cancelled']:
        last && [`${moment(last.at)}, by ${last.actor}`, last.reason].filter(Boolean).join(': '),
      Ended: moment(rollout.endedAt),
    }),
    wayOn(rollout),
  );
}

export function rolloutPlan(colors: Colors, { items, destructive }: RolloutPlan): string {
  const losses = items.flatMap(({ deployment, losses }) =>
    losses.map((line) => ({ ...line, target: `${deployment}/${line.target}` })),
  );
  const obstacles = new Map<string, string[]>();
  for (const { deployment, obstacle } of items)
    if (obstacle) obstacles.set(obstacle, [...(obstacles.get(obstacle) ?? []), deployment]);
  return paragraphs(
    wordLists(colors, [
      [
        `The rollout covers ${countOf(items.length, 'deployment')}, in this order:`,
        items.map(({ deployment }) => deployment),
      ],
    ]),
    losses.length > 0 ? planTable(colors, { changes: losses }) : !destructive && 'The rollout loses no data.',
    ...[...new Set(items.map(({ undoWindow }) => undoWindow))].map((window) => {
      const names = items
        .filter(({ undoWindow }) => undoWindow === window)
        .map(({ deployment }) => deployment);
      return window !== null && `Can be restored for ${window}: ${listOf(names)}.`;
    }),
    destructive && 'The rollout can also delete what its own earlier steps make, and nothing else.',
    obstacles.size > 0 &&
      table(
        colors,
        ['deployment', 'what is in its way'],
        [...obstacles].map(([obstacle, names]) => [listOf(names, 3), withMoments(obstacle)]),
      ),
    obstacles.size > 0 && 'A step does not go ahead on a deployment while something is in its way.',
  );
}
