// The end of every history: the faults stop, work has to end, and the records are refreshed and judged.
import { restoreAnOlderTable } from './restore.ts';
import { refreshAndJudge } from './rest.ts';
import { undoADestroy } from './undo.ts';
import { MINUTE } from './virtual-clock.ts';
import { windUp } from './wind-up.ts';

export async function aftermath(stage) {
  const { history, clock, cloud, faults, checks, ledger, note } = stage;
  await clock.sleep(2 * MINUTE);
  if (history.undoes) await undoADestroy(stage);
  faults.stop();
  note('The faults stop.');
  await refreshAndJudge(stage);
  if (history.restores) await restoreAnOlderTable(stage);
  await windUp(stage);
  checks.tell('atEnd', ledger.inventory());
  checks.tell('onUsage', (await cloud.request('GET', '/reports/usage?by=deployment&from=2030-01-01')).body);
}
