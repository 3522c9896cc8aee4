// Watches a rollout, and prints a line for each deployment as it gets through.
import type { Rollout, RolloutSummary } from '../../model/rollout.ts';
import { Exit, exitCodes } from '../exit.ts';
import { isPassing, OUTAGE_ENDURED_MS } from '../progress.ts';
import { present, type Session } from '../session.ts';
import { withMoments } from '../show/format.ts';
import { rolloutDetails, rolloutHeadline } from '../show/rollouts.ts';
import { plain } from '../terminal.ts';
import type { WaitOptions } from '../waiting.ts';

/** Each look reads only the next few deployments, since a rollout can have thousands. */
async function watch({ client, terminal }: Session, start: Rollout, deadline: number): Promise<void> {
  const { colors } = terminal;
  const { id, batchSize, counts } = start;
  const startedAt = Date.now();
  let [rollout, offset, answeredAt, said] = [start, 0, startedAt, ''];

  while (!start.done && Date.now() < deadline) {
    const firstOpen = rollout.items.findIndex(({ status }) => status === 'pending' || status === 'running');
    for (const { deployment, status, error } of firstOpen < 0
      ? rollout.items
      : rollout.items.slice(0, firstOpen)) {
      if (status === 'skipped') return;
      const mark = status === 'succeeded' ? colors.green('✓') : colors.red('✗');
      terminal.say(
        `${colors.dim(`${++offset}/${counts.total}`)} ${mark} ${plain(error ? `${deployment}: ${withMoments(error.detail)}` : deployment)}`,
      );
    }
    if (rollout.done) return;
    const item = rollout.items.find(({ waitingFor }) => waitingFor);
    const news = rollout.waitingFor?.startsWith('a batch')
      ? item && `${item.deployment} waits for ${item.waitingFor ?? ''}`
      : `Waiting for ${rollout.waitingFor ?? ''}`;
    if (news && news !== said) terminal.say(colors.dim(plain(withMoments((said = news)))));

    await terminal.pause(
      Math.min(Math.max(200, (Date.now() - startedAt) / 20), 5000, Math.max(0, deadline - Date.now())),
    );
    try {
      rollout = await client.rollout(id, { offset, limit: 2 * batchSize });
      if (rollout.done) rollout = await client.rollout(id, { offset });
      answeredAt = Date.now();
    } catch (error) {
      if (!isPassing(error) || Date.now() - answeredAt > OUTAGE_ENDURED_MS) throw error;
      rollout = { ...rollout, done: false, items: [], waitingFor: 'Tenure to answer' };
    }
  }
}

/** Ends the command, with 0 only if the rollout ends as `hopedFor`, or if nobody wanted to wait. */
export async function reportRollout(
  session: Session,
  start: Rollout,
  { wait = true, timeout = Infinity }: WaitOptions,
  hopedFor: RolloutSummary['status'] = 'succeeded',
): Promise<never> {
  const { terminal, client } = session;
  const goesOn = `The rollout goes on without this command. Follow it with: tenure rollout wait ${start.id}`;
  if (!wait && !start.done) {
    present(session, start, () => `${rolloutHeadline(start)} ${goesOn}`);
    throw new Exit(exitCodes.done);
  }

  function onInterrupt() {
    terminal.say(`\n${goesOn}`);
    process.exit(exitCodes.interrupted);
  }
  if (!start.done) terminal.say(rolloutHeadline(start));
  process.once('SIGINT', onInterrupt);
  await watch(session, start, Date.now() + timeout).finally(() => process.off('SIGINT', onInterrupt));

  const rollout = await client.rollout(start.id);
  present(session, rollout, () => rolloutDetails(terminal.colors, rollout));
  if (!rollout.done) throw new Exit(exitCodes.stillRunning);
  throw new Exit(rollout.status === hopedFor ? exitCodes.done : exitCodes.failed);
}
