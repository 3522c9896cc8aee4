// Settles at admission what an accept-drift is about, so that nothing which happens later is accepted with it.
import type { RequestTo } from '../../../model/actions.ts';
import type { Acceptance } from '../../../model/records/payload.ts';
import { describeAcceptance, linesNamed } from '../../rules/drift/accept.ts';
import { strangersNamed } from '../../rules/drift/adopt.ts';
import { among, driftOf } from '../../rules/drift/compare.ts';
import { planChanged } from '../../rules/files/plan.ts';
import { asSeen } from '../../rules/inventory/observations.ts';
import { planIdOf } from '../../rules/plan/losses.ts';
import type { ValidatedRequest } from './validate.ts';
import { decryptPayload } from '../store/payload.ts';
import { lookAt } from './preview.ts';
import { requireOperation } from '../queries/read.ts';
import type { Services } from '../services.ts';

export async function validateAcceptance(
  services: Services,
  validated: ValidatedRequest,
  { lines: names, adopt, planId }: RequestTo<'accept-drift'>,
  { isDryRun, retryOf }: { isDryRun: boolean; retryOf?: string },
): Promise<Acceptance> {
  const earlier = retryOf
    ? await decryptPayload(services, await requireOperation(services, retryOf))
    : undefined;
  if (earlier?.lookups.acceptance) return earlier.lookups.acceptance;

  const { record } = validated;
  // Another operation's work is not drift.
  const isIdle = record.work.queue.length === 0;
  const current = isIdle ? asSeen(record, await lookAt(services, validated), services.clock.now()) : record;
  const drift = isIdle ? driftOf(current) : record.observed.drift;
  const strangers = strangersNamed(adopt ?? [], current);
  const lines = (names ?? adopt) ? linesNamed(names ?? [], drift) : drift;
  if (planId && planId !== planIdOf(record.id, describeAcceptance({ lines, strangers })))
    throw planChanged('Nothing was accepted.');
  if (names || planId || isDryRun) return { lines, strangers };

  // The caller has not said what they saw, and cannot have seen a loss that was never reported.
  const wasReported = among(record.observed.drift);
  return { lines: lines.filter((line) => line.actual !== 'missing' || wasReported(line)), strangers };
}
