// A retry of an apply or a repair is planned anew, and a machine that an earlier try made is not in that plan.
import { sameName } from '../../rules/goals/context.ts';
import { requireOperation } from '../queries/read.ts';
import type { Services } from '../services.ts';
import { decryptPayload } from '../store/payload.ts';
import type { ValidatedRequest } from './validate.ts';

/** Keeps what the earlier try knew of the machines that it made, so that they are finished as they were begun. */
export async function carryOnFrom(
  services: Services,
  { record, payload, rootOperationId }: ValidatedRequest,
  retryOf: string,
): Promise<void> {
  const { lookups: earlier, masked } = await decryptPayload(
    services,
    await requireOperation(services, retryOf),
  );
  const { lookups } = payload;
  const made = record.observed.inventory.filter(
    (item) => item.kind === 'machine' && item.rootOperationId === rootOperationId,
  );
  const begun = earlier.machineSpecs?.filter((spec) => made.some(({ name }) => sameName(name, spec.name)));
  if (!record.listsMachines || !begun?.length) return;

  lookups.machineSpecs = lookups.machineSpecs?.map(
    (spec) => begun.find(({ name }) => sameName(name, spec.name)) ?? spec,
  );
  lookups.recipes = { ...earlier.recipes, ...lookups.recipes };
  lookups.setUpSteps = { ...earlier.setUpSteps, ...lookups.setUpSteps };
  payload.masked = { ...masked, ...payload.masked };
}
