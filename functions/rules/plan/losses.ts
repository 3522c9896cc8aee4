// What a plan would lose, and the id that binds a confirmation or an approval to that.
import { type PlannedChange, ReceiptLine } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Refusal } from '../../../model/problem.ts';
import type { OperationRecord } from '../../../model/records/operation.ts';
import type { Remedy } from '../../../model/remedy.ts';
import { listOf } from '../../../model/wording.ts';
import type { Phase } from '../goals/change.ts';
import { digest } from '../digest.ts';
import { describeAll } from './lines.ts';
import { madeByProvision, unfinishedLine } from './unfinished.ts';

/** More would make an id too long for an address. Such a plan then has to lose exactly what it did. */
const MOST_LOSSES_IN_AN_ID = 20;

const LEASE_ENDS = ['lease.expiresAt', 'lease.platformExpiresAt'];

const isResource = (field: string) => ReceiptLine.shape.kind.safeParse(field).success;

/** A line that deletes a resource has its platform id, so a rename does not make it another loss. */
function fingerprint(scope: string, { target, field, from, to, snapshotId = '' }: PlannedChange): string {
  return digest(scope, isResource(field) ? '' : target, field, from, to, snapshotId).slice(0, 10);
}

/** `scope` is the deployment's id. */
export function lossesIn(scope: string, changes: PlannedChange[]): string[] {
  return [...new Set(changes.filter(({ losesData }) => losesData).map((line) => fingerprint(scope, line)))];
}

const ALL = 'all-';
const asOne = (losses: string[]) => ALL + digest(losses.toSorted());

/** The id names each loss, so that a plan which has since lost less can be told from one that loses more. */
export function planIdOf(scope: string, changes: PlannedChange[]): string {
  const losses = lossesIn(scope, changes);
  // A lease's new end can count from now, so a plan with one would never be the same twice.
  const timeless = changes.map((line) => (LEASE_ENDS.includes(line.field) ? { ...line, to: null } : line));
  return [
    digest(scope, timeless),
    ...(losses.length <= MOST_LOSSES_IN_AN_ID ? losses : [asOne(losses)]),
  ].join('.');
}

/** The losses that the plan with this id showed, as far as that can be told from the plan as it is now. */
export function lossesShownBy(planId: string, scope: string, current: PlannedChange[]): string[] {
  const [losses, shown] = [lossesIn(scope, current), planId.split('.').slice(1)];
  if (!shown[0]?.startsWith(ALL)) return shown;
  if (shown[0] === asOne(losses)) return losses;
  throw new Refusal(
    'plan-changed',
    'Things have changed since the plan was shown, and what it loses is no longer the same. Nothing was done.',
    { remedy: { kind: 'plan-again', params: {} } },
  );
}

/** With no `shown`, nobody was shown a plan. */
export function checkLosesNoMore(
  record: DeploymentRecord,
  changes: PlannedChange[],
  shown: string[] | undefined,
  advice: string,
  remedy?: Remedy,
): void {
  if (!shown) return;
  const allowed = new Set(shown);
  const earlierIds = new Map<unknown, string | undefined>(
    record.observed.inventory.map(({ platformId, earlierId }) => [platformId, earlierId]),
  );
  const wasShown = (line: PlannedChange) =>
    [line.from, earlierIds.get(line.from) ?? line.from].some((from) =>
      allowed.has(fingerprint(record.id, { ...line, from })),
    );
  const foretold = wasShown(unfinishedLine) ? madeByProvision(record) : new Set();
  const more = changes.filter((line) => line.losesData && !wasShown(line) && !foretold.has(line.from));
  if (more.length === 0) return;
  const names = more.map(({ target, field }) => `${isResource(field) ? field : 'data on'} ${target}`);
  const what = listOf([...new Set(names)]);
  throw new Refusal(
    'plan-changed',
    `Things have changed since the plan was shown: the request would now also lose ${what}. ${advice}`,
    { remedy },
  );
}

/** For each step of an operation, since what was ahead of it in the queue, or someone outside, can add to a loss. */
export function checkWithinShown(
  record: DeploymentRecord,
  { confirmedLosses, approvedLosses }: OperationRecord,
  goal: Phase[],
): void {
  if (!confirmedLosses && !approvedLosses) return;
  const changes = describeAll(goal.flat());
  for (const shown of [confirmedLosses, approvedLosses])
    checkLosesNoMore(record, changes, shown, 'Make a new request.');
}
