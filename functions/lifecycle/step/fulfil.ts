import { leasePolicyOf } from '../../../model/config.ts';
import { type Problem, problem } from '../../../model/problem.ts';
import { accept, isAbout } from '../../rules/drift/accept.ts';
import { wantWhatWasAsked } from '../../rules/drift/asked.ts';
import { describeDrift, driftOf } from '../../rules/drift/compare.ts';
import { applyFileSettings } from '../../rules/settings.ts';
import type { Turn } from './turn.ts';

/** Puts on the record what a request that has reached its goal asked for. Answers with why it has failed after all. */
export function fulfil({ services, record, operation, order, now }: Turn): Problem | undefined {
  const { request, lookups } = order;
  // One that an earlier release admitted has no lines, and was about the drift that had been reported.
  const { acceptance = { lines: record.drift, strangers: [] }, linesLeft = [] } = lookups;
  if (request.action === 'accept-drift') return accept(record, acceptance, operation, now)?.problem;
  if (request.action === 'apply')
    applyFileSettings(record, request.spec, leasePolicyOf(services.config, record.team), now);
  if (request.action === 'update-inputs' || lookups.inputs) record.inputsChangedBy.push(operation.id);
  wantWhatWasAsked(record, request, linesLeft);

  const drift = request.action === 'repair-drift' ? driftOf(record) : [];
  const left = drift.find((line) => !linesLeft.some((other) => isAbout(other, line)));
  return left && problem('no-effect', `On reading back, ${describeDrift(left)}`);
}
