// What a request that has waited for an approver adds to its deployment as that is now.
import { teamOf } from '../../../model/config.ts';
import { Refusal } from '../../../model/problem.ts';
import { definitionOf } from '../../actions/index.ts';
import { sizingOf, whyUnsized } from '../../rules/teams/sizing.ts';
import { foresee } from '../admission/preview.ts';
import type { ValidatedRequest } from '../admission/validate.ts';
import { adapterFor, type Services } from '../services.ts';
import { hasQuota } from './quotas.ts';

/** Only the platform can tell what other inputs add, and its last answer was about the machines of that day. */
export async function sizedAgain(services: Services, validated: ValidatedRequest): Promise<ValidatedRequest> {
  const { record, payload } = validated;
  const { request, lookups } = payload;
  const preview = await foresee(services, validated);
  const asTold = { ...validated, changes: preview?.changes };
  const inputs = definitionOf(request.action).inputsChanged?.(request, lookups);
  if (!inputs || !hasQuota(services, record.team)) return asTold;

  const { additions } = await adapterFor(services, record).check(
    { action: 'update-inputs', inputs, allowDataLoss: true, allowRestart: true },
    preview,
  );
  const asNow = { ...asTold, payload: { ...payload, lookups: { ...lookups, additions } } };
  const [was, is] = [sizingOf(asTold), sizingOf(asNow)];
  const unknown = is.unknown.filter((figure) => !was.unknown.includes(figure));
  const why = whyUnsized(record, teamOf(services.config, record.team).quota, { ...is, unknown });
  if (why)
    throw new Refusal(
      'plan-changed',
      `${why} That was known at the request. Approve it once ${record.name} is idle, or reject it, so that it can be requested again.`,
    );
  return asNow;
}
