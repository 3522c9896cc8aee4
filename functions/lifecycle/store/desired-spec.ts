// Reads and stores what a deployment is made from. Its record names the parts that hold it.
import type { DeploymentRecord } from '../../../model/deployment-record.ts';
import { DesiredSpec } from '../../../model/payload.ts';
import { digest } from '../../rules/digest.ts';
import { NO_SPEC, withMadeMachinesOnly } from '../../rules/files/desired-spec.ts';
import { revised } from '../../rules/revise.ts';
import type { Services } from '../services.ts';
import { readParts, saveInParts } from './payload.ts';
import { replaySpec } from './replay.ts';

export async function desiredSpecOf(services: Services, record: DeploymentRecord): Promise<DesiredSpec> {
  return withMadeMachinesOnly(await storedSpecOf(services, record), record);
}

/** Files what `change` makes of the spec, and answers with a record that names it, for the caller to save. */
export async function changeDesiredSpec(
  services: Services,
  record: DeploymentRecord,
  change: (stored: DesiredSpec) => DesiredSpec,
): Promise<DeploymentRecord> {
  const stored = await storedSpecOf(services, record);
  const changed = change(stored);
  if (record.desired.spec && digest(changed) === digest(stored)) return record;
  const spec = await saveInParts(services, await services.encryptor.encrypt(JSON.stringify(changed)));
  return revised(record, { desired: { spec } });
}

async function storedSpecOf(services: Services, record: DeploymentRecord): Promise<DesiredSpec> {
  const { spec } = record.desired;
  if (!spec)
    return record.awaitsUpgrade
      ? replaySpec(services, record, record.awaitsUpgrade.inputsChangedBy)
      : NO_SPEC;
  return DesiredSpec.parse(JSON.parse(await services.encryptor.decrypt(await readParts(services, spec))));
}
