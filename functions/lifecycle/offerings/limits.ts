// Holds a request that names no offering to the one that its deployment was made from.
import type { ActionRequest } from '../../../model/actions.ts';
import { ofKind } from '../../rules/goals/change.ts';
import { type Bounds, checkWithinOffering, inputsAfter } from '../../rules/offerings/limits.ts';
import { presentInputs } from '../../rules/offerings/present.ts';
import { declaredSizeOf } from '../../rules/offerings/render.ts';
import { asAction } from '../admission/convergence.ts';
import type { ValidatedRequest } from '../admission/validate.ts';
import type { Services } from '../services.ts';
import { desiredSpecOf } from '../store/desired-spec.ts';
import { checkMayMakeFreely } from '../teams/membership.ts';
import { definitionAt } from './read.ts';

/** Whether it can be judged only with what the platform says. The rest is refused before consent is asked for. */
export function needsLookups({ payload: { request } }: ValidatedRequest): boolean {
  return (
    ['apply', 'run', 'attach-disk'].includes(request.action) ||
    (request.action === 'resize' && request.size !== undefined)
  );
}

export async function holdToOffering(services: Services, validated: ValidatedRequest): Promise<void> {
  const { record, payload } = validated;
  const actions = payload.order ? [] : actionsOf(validated);
  if (!record.offering && actions.some(({ action }) => action === 'add-machines'))
    checkMayMakeFreely(services, record.team);
  if (!record.offering || actions.length === 0) return;

  const offering = await definitionAt(services, record.offering);
  const inputs = presentInputs(offering, record, await desiredSpecOf(services, record));
  const bounds: Bounds = { record, offering, inputs, lookups: payload.lookups };
  for (const action of actions) {
    checkWithinOffering(action, bounds);
    if (action.action === 'update-inputs')
      payload.lookups.declaredSize = declaredSizeOf(offering, inputsAfter(action.inputs, bounds));
  }
}

/** Those that can add something. A repair only puts back what was allowed. */
function actionsOf({
  payload: { request, lookups },
  convergent,
  changes = [],
}: ValidatedRequest): ActionRequest[] {
  switch (request.action) {
    case 'resize':
    case 'add-disk':
    case 'attach-disk':
    case 'grow-disk':
    case 'add-machines':
    case 'update-inputs':
    case 'run':
      return [request];
    case 'apply': {
      const machines = ofKind(changes, 'create-machine').map(({ spec }) => spec);
      return [
        ...changes.flatMap((change) => asAction(change) ?? []),
        ...ofKind(convergent?.goal.flat() ?? [], 'take-disk').map(({ machine, disk, name }) => ({
          action: 'attach-disk' as const,
          machines: [machine.platformId],
          disk: disk.id,
          name,
        })),
        ...(machines.length > 0 ? [{ action: 'add-machines' as const, machines }] : []),
        ...(lookups.inputs ? [{ action: 'update-inputs' as const, inputs: lookups.inputs }] : []),
      ];
    }
    default:
      return [];
  }
}
