// What a request that has passed its checks would change.
import type { PlannedChange } from '../../../model/api.ts';
import { describeAcceptance } from '../../rules/drift/accept.ts';
import { describeImport } from '../../rules/inventory/import.ts';
import { sizingOf } from '../../rules/teams/sizing.ts';
import { describeAccessories, describeAll, describeSpared, planLine } from '../../rules/plan/lines.ts';
import { describeUnfinished } from '../../rules/plan/unfinished.ts';
import { describeInputs, describeNewRecord } from '../../rules/plan/request-details.ts';
import { statusOf } from '../../rules/status/status.ts';
import { previewExtension, previewRestore } from './extension.ts';
import { goalGiven, lookAt } from './preview.ts';
import { checkQuota, type Growth } from '../teams/quotas.ts';
import type { Services } from '../services.ts';

import type { ValidatedRequest } from './validate.ts';

export function growthBy(validated: ValidatedRequest): Growth {
  const { team, name } = validated.record;
  return { team, deployment: name, adds: sizingOf(validated).adds };
}

/** What a dry run shows. */
export async function dryRunChanges(
  services: Services,
  validated: ValidatedRequest,
): Promise<PlannedChange[]> {
  if (!validated.record.gone && !validated.payload.importedItems)
    await checkQuota(services, growthBy(validated));
  return changesOf(services, validated);
}

/** What the request would change, going by the platform as it is now. */
export async function changesOf(services: Services, validated: ValidatedRequest): Promise<PlannedChange[]> {
  const { record, payload } = validated;
  const { request } = payload;
  if (record.gone) return [];
  if (payload.importedItems)
    return [...describeImport(record, payload.importedItems), ...(validated.importOutlook?.changes ?? [])];
  if (validated.convergent) return validated.convergent.changes;
  if (payload.lookups.acceptance) return describeAcceptance(payload.lookups.acceptance);
  if (request.action === 'release') return [planLine(record.name, 'status', null, 'released')];
  if (request.action === 'extend-lease') return previewExtension(services, record, request);
  if (request.action === 'restore') return previewRestore(services, record);
  const needs = goalGiven(services, validated, await lookAt(services, validated)).flat();
  return [
    ...(request.action === 'recycle' && !record.desired.recycled
      ? [planLine(record.name, 'status', statusOf(record), `recycled, and restorable for ${request.window}`)]
      : []),
    ...describeAll(needs),
    ...(payload.initialRecord ? describeNewRecord(record) : []),
    ...describeInputs(record.name, request, payload),
    ...describeAccessories(needs),
    ...describeUnfinished(record, request.action),
    ...describeSpared(record, request.action, needs),
  ];
}
