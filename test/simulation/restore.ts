// The table is backed up, people go on working, and after an outage the backup is put in the table's place.
import { diskNamed, sizeOfDisk } from './identities.ts';
import { comeToRest, refreshAndJudge } from './rest.ts';
import { askingSteps } from './steps/asking.ts';
import { extend, outage } from './steps/timekeeping.ts';
import { HOUR, MINUTE } from './virtual-clock.ts';

/** No step of a history gives a disk this name. */
const LATE_DISK = 'd390';

export async function restoreAnOlderTable(stage) {
  const { history, chance, clock, cloud, checks, ledger, note } = stage;
  const name = history.restores;
  // Shrinking can take its provision away.
  if (!ledger.specs.has(name)) return;
  const backup = {
    table: cloud.table.backUp(),
    records: new Map(ledger.records),
    extensions: [...ledger.extensions],
  };
  note('The table is backed up.');

  await extend({ name, minutes: 2000 }, stage);
  ledger.owners.set(diskNamed(LATE_DISK), name);
  const disk = {
    name: LATE_DISK,
    sizeGb: sizeOfDisk(LATE_DISK),
    keep: ledger.specs.get(name).endpoint !== 'vra7',
  };
  // By its id, since a machine that others have added can be of the same component.
  const bystander = history.bystanders[name];
  const machines = [ledger.inventory().machine(name, bystander)?.id ?? bystander];
  await askingSteps.ask.play({ name, request: { action: 'add-disk', machines, ...disk } }, stage);
  await comeToRest(stage);

  note('The backup is restored.');
  cloud.table.restore(backup.table);
  Object.assign(ledger, { records: backup.records, extensions: backup.extensions });
  checks.afterRestore();
  outage({ minutes: 240 }, stage);
  await clock.sleep(10 * MINUTE);

  // The owner has had the notice again, and may or may not act on it.
  if (chance.happens(0.5)) await extend({ name, minutes: 2000 }, stage);
  clock.skip(4 * HOUR);
  await clock.sleep(10 * MINUTE);
  await refreshAndJudge(stage);
}
