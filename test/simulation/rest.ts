// Waiting for all work to end, once the faults have stopped.
import { hookTasks } from '../../functions/rules/hooks/departures.ts';
import { checkAnswers } from './answers.ts';
import { HOUR, MINUTE } from './virtual-clock.ts';

const LONGEST_WAIT = 6 * HOUR;

export const livingIn = (ledger) =>
  [...ledger.records.values()].filter(({ gone, keptDisk }) => !gone && !keptDisk);

export async function refreshAndJudge(stage) {
  const { clock, cloud, checks, ledger } = stage;
  await comeToRest(stage);
  // Tasks that a cancelled operation left running have to end too, and then to show.
  while (!ledger.isPlatformIdle()) await clock.sleep(MINUTE);
  await clock.sleep(10_000);
  for (const { name } of livingIn(ledger))
    await cloud.request('POST', `/deployments/${name}/operations`, { action: 'refresh' });
  await comeToRest(stage);
  // The checks take it that all work has ended.
  if (stage.violations.length > 0) return;
  checks.tell('atRest', checks.lookAtPlatform());
  await checkAnswers(stage, () => livingIn(ledger));
}

export async function comeToRest({ clock, checks, cloud: { table }, ledger, broken }) {
  const hasWork = (record) => {
    const { ended, unsent, transfers } = record.outbox;
    return (
      [
        ...record.work.queue,
        ...ended,
        ...unsent,
        ...transfers,
        ...(record.meter?.unfiled ?? []),
        ...hookTasks(record),
      ].length > 0
    );
  };
  const busy = () =>
    [...ledger.records.values()].find(hasWork) ??
    table.records('operation').find(({ outcome }) => !outcome) ??
    table.records('rollout').find(({ end }) => !end);
  for (const deadline = clock.time + LONGEST_WAIT; clock.time < deadline;) {
    await clock.sleep(2 * MINUTE);
    checks.tell('whileSettling');
    if (!busy()) return;
  }
  const { id, name = id, work } = busy();
  broken(
    'every operation ends',
    JSON.stringify({ name, obstacle: work?.run?.obstacle, call: work?.calls.at(-1) }),
  );
}
