// A plan shows all that would be done. Doing it takes more than showing it.
import type { Plan, PlannedChange } from '../../../model/api.ts';
import { NeedsConsent } from '../../../model/problem.ts';
import { fieldInWords } from '../../../model/wording.ts';
import { checkMayChangePlatform } from '../../rules/status/allowed.ts';
import { planChanged } from '../../rules/files/plan.ts';
import { isConvergence } from '../../rules/goals/index.ts';
import { planIdOf } from '../../rules/plan/losses.ts';
import type { ValidatedRequest } from './validate.ts';
import { decryptPayload } from '../store/payload.ts';
import { goalGiven } from './preview.ts';
import { requireOperation } from '../queries/read.ts';
import type { Services } from '../services.ts';

export function planOf({ record, payload }: ValidatedRequest, changes: PlannedChange[]): Plan {
  // A deployment that is still to be made has no id of its own yet.
  return {
    planId: planIdOf(payload.initialRecord ? record.name.toLowerCase() : record.id, changes),
    changes,
  };
}

export function checkConsent(services: Services, validated: ValidatedRequest): void {
  const { record, payload, convergent } = validated;
  const { request } = payload;
  if (!convergent || !isConvergence(request)) return;
  const { changes, goal, seen } = convergent;
  if (request.action === 'apply' && request.planId && request.planId !== planOf(validated, changes).planId)
    throw planChanged('Nothing was done.');
  checkMayChangePlatform(record, goal);

  const loss = changes.find(({ losesData }) => losesData);
  if (loss && !request.allowDataLoss) {
    const what = `This loses data: ${fieldInWords(loss.field)} of ${loss.target}. ${loss.note ?? ''}`.trim();
    throw new NeedsConsent(what, 'allowDataLoss');
  }
  if (request.allowRestart !== false) return;
  // Where growing may work live, it is tried without consent. The goal refuses the rest.
  goalGiven(services, validated, seen);
  const update = changes.find(({ restarts, field }) => restarts && field.startsWith('inputs.'));
  if (update)
    throw new NeedsConsent(`Changing ${fieldInWords(update.field)} may restart machines.`, 'allowRestart');
}

/** A retry carries its request's consent, which was not for what has been lost since. */
export async function checkRetryReplacesNoMore(
  services: Services,
  { payload }: ValidatedRequest,
  retryOf: string,
): Promise<void> {
  const { lookups } = await decryptPayload(services, await requireOperation(services, retryOf));
  if (payload.lookups.shownReplaced?.some((id) => !lookups.shownReplaced?.includes(id)))
    throw planChanged(
      'More has been deleted outside Tenure, and a retry would put something empty in its place.',
    );
}
