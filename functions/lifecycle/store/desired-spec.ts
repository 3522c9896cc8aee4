// Reads and stores what a deployment is made from. Its record names the parts that hold it.
import type { DeploymentRecord } from '../../../model/deployment-record.ts';
import { StoredSpec } from '../../../model/payload.ts';
import { digest } from '../../rules/digest.ts';
import { asBuilt, type DesiredSpec } from '../../rules/files/made-from.ts';
import { revised } from '../../rules/revise.ts';
import type { Services } from '../services.ts';
import { readParts, saveInParts } from './payload.ts';
import { replaySpec } from './replay.ts';

export async function desiredSpecOf(services: Services, record: DeploymentRecord): Promise<DesiredSpec> {
  return asBuilt(await storedSpecOf(services, record), record);
}

/** Files what `change` makes of the spec, and answers with a record that names it, for the caller to save. */
export async function changeDesiredSpec(
  services: Services,
  record: DeploymentRecord,
  change: (stored: StoredSpec) => StoredSpec,
): Promise<DeploymentRecord> {
  const stored = await storedSpecOf(services, record);
  const changed = change(stored);
  if (digest(changed) === digest(stored)) return record;
  const spec = await saveInParts(services, await services.encryptor.encrypt(JSON.stringify(changed)));
  return revised(record, { desired: { spec, replay: undefined } });
}

async function storedSpecOf(services: Services, record: DeploymentRecord): Promise<StoredSpec> {
  const { spec, replay } = record.desired;
  if (replay) return replaySpec(services, record, replay.inputsChangedBy);
  if (!spec) return { inputs: {}, attempts: {} };
  return StoredSpec.parse(JSON.parse(await services.encryptor.decrypt(await readParts(services, spec))));
}
