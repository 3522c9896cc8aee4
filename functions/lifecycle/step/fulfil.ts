import { leasePolicyOf } from '../../../model/config.ts';
import { type Problem, Refusal } from '../../../model/problem.ts';
import { definitionOf } from '../../actions/index.ts';
import { noteGivenSizes } from '../../rules/cost/given-sizes.ts';
import { withInputsChanged } from '../../rules/files/desired-spec.ts';
import { applyFileSettings } from '../../rules/settings.ts';
import { changeDesiredSpec } from '../store/desired-spec.ts';
import type { StepContext } from './context.ts';
import { oversizeWarning } from '../../rules/offerings/oversize.ts';
import { withWarning } from '../../rules/operations/events.ts';

/** Puts on the record what a request that has reached its goal asked for. Answers with why it has failed after all. */
export async function fulfil(context: StepContext): Promise<Problem | undefined> {
  const { services, operation, payload, now } = context;
  const { request, lookups } = payload;
  const { afterSuccess, checkResult, inputsChanged } = definitionOf(request.action);
  const changed = inputsChanged?.(request, lookups);
  if (changed)
    context.record = await changeDesiredSpec(services, context.record, (stored) =>
      withInputsChanged(stored, changed),
    );
  const { inputs: offeringInputs } = payload.order ?? {};
  if (offeringInputs)
    context.record = await changeDesiredSpec(services, context.record, (stored) => ({
      ...stored,
      offeringInputs,
    }));
  context.apply(noteGivenSizes, payload);
  const oversize = oversizeWarning(context.record, lookups.declaredSize);
  if (oversize) context.apply((record) => withWarning(record, operation, oversize, now));
  if (request.action === 'apply') {
    const policy = leasePolicyOf(services.config, context.record.team);
    context.apply((record) => applyFileSettings(record, request.spec, policy, now).record);
  }
  try {
    context.apply((record) => afterSuccess(request, { record, operation, lookups, now }));
    checkResult?.({ record: context.record, operation, lookups, now });
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.problem;
    throw error;
  }
}
