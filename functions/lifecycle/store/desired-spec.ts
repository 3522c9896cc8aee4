// Reads and stores what a deployment is made from. Its record names the parts that hold it.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { StoredSpec } from '../../../model/records/payload.ts';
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
  return digest(changed) === digest(stored) ? record : withSpecFiled(services, record, changed);
}

/** Files the spec that format 1 left in the requests, so that the record that it answers with needs none of them. */
export async function withOwnSpec(services: Services, record: DeploymentRecord): Promise<DeploymentRecord> {
  const needsRequests = record.kind === 'deployment' && record.desired.replay;
  return needsRequests ? withSpecFiled(services, record, await storedSpecOf(services, record)) : record;
}

async function withSpecFiled(
  services: Services,
  record: DeploymentRecord,
  stored: StoredSpec,
): Promise<DeploymentRecord> {
  const encrypted = await services.encryptor.encrypt(JSON.stringify(stored), `spec#${record.id}`);
  return revised(record, { desired: { spec: await saveInParts(services, encrypted), replay: undefined } });
}

async function storedSpecOf(services: Services, record: DeploymentRecord): Promise<StoredSpec> {
  const { spec, replay } = record.desired;
  if (replay) return replaySpec(services, record, replay.inputsChangedBy);
  if (!spec) return { inputs: {}, attempts: {} };
  const text = await services.encryptor.decrypt(await readParts(services, spec), `spec#${record.id}`);
  return StoredSpec.parse(JSON.parse(text));
}
