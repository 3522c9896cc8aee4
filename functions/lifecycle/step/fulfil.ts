import { leasePolicyOf } from '../../../model/config.ts';
import { type Problem, Refusal } from '../../../model/problem.ts';
import { definitionOf } from '../../actions/index.ts';
import { applyFileSettings } from '../../rules/settings.ts';
import type { StepContext } from './context.ts';

/** Puts on the record what a request that has reached its goal asked for. Answers with why it has failed after all. */
export function fulfil({ services, record, operation, payload, now }: StepContext): Problem | undefined {
  const { request, lookups } = payload;
  if (request.action === 'apply')
    applyFileSettings(record, request.spec, leasePolicyOf(services.config, record.team), now);
  try {
    definitionOf(request.action).afterSuccess(request, { record, operation, lookups, now });
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.problem;
    throw error;
  }
}
