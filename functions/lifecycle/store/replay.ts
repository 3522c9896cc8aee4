// Format 1 stored no desired spec. This works it out from the requests that made and changed a deployment.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { StoredSpec } from '../../../model/records/payload.ts';
import { inputsIn } from '../../../model/spec.ts';
import { withInputs } from '../../rules/files/desired-spec.ts';
import { possibleMakers } from '../../rules/files/made-from.ts';
import { requireOperation } from '../queries/read.ts';
import type { Services } from '../services.ts';
import { decryptPayload } from './payload.ts';

export async function replaySpec(
  services: Services,
  record: DeploymentRecord,
  inputsChangedBy: string[],
): Promise<StoredSpec> {
  const payloadOf = async (id: string) => decryptPayload(services, await requireOperation(services, id));
  const { request: first } = await payloadOf(record.provisionId);
  const spec = first.action === 'provision' ? first.spec : undefined;

  let inputs = spec ? inputsIn(spec) : {};
  for (const { request, lookups } of await Promise.all(inputsChangedBy.map(payloadOf)))
    inputs = withInputs(inputs, request.action === 'update-inputs' ? request.inputs : (lookups.inputs ?? {}));

  const attempts: StoredSpec['attempts'] = { [record.provisionId]: spec?.machines ?? [] };
  for (const id of [...possibleMakers(record)].filter((maker) => maker !== record.provisionId)) {
    const { request, lookups } = await payloadOf(id);
    attempts[id] = request.action === 'add-machines' ? request.machines : (lookups.machineSpecs ?? []);
  }
  return { spec, inputs, attempts };
}
