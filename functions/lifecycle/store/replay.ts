// Format 1 stored no desired spec. This works it out from the requests that made and changed a deployment.
import type { DeploymentRecord } from '../../../model/deployment-record.ts';
import type { DesiredSpec } from '../../../model/payload.ts';
import { inputsIn, withInputs } from '../../rules/files/desired-spec.ts';
import { creationKey } from '../../rules/goals/change.ts';
import { requireOperation } from '../queries/read.ts';
import type { Services } from '../services.ts';
import { decryptPayload } from './payload.ts';

export async function replaySpec(
  services: Services,
  record: DeploymentRecord,
  inputsChangedBy: string[],
): Promise<DesiredSpec> {
  const payloadOf = async (id: string) => decryptPayload(services, await requireOperation(services, id));
  const { request: first } = await payloadOf(record.provisionId);
  const spec = first.action === 'provision' ? first.spec : undefined;

  let inputs = spec ? inputsIn(spec) : {};
  for (const { request, lookups } of await Promise.all(inputsChangedBy.map(payloadOf)))
    inputs = withInputs(inputs, request.action === 'update-inputs' ? request.inputs : (lookups.inputs ?? {}));

  const machines = new Map(spec?.machines?.map((machine) => [creationKey(machine.name), machine]));
  for (const [id, keys] of creationsByOperation(record)) {
    const { request, lookups } = await payloadOf(id);
    for (const machine of request.action === 'add-machines' ? request.machines : (lookups.machineSpecs ?? []))
      if (keys.includes(creationKey(machine.name))) machines.set(creationKey(machine.name), machine);
  }
  return { spec, inputs, machines: [...machines.values()] };
}

/** The keys of what each operation has made, or has sent a call to make. */
function creationsByOperation({ observed, work }: DeploymentRecord): Map<string, string[]> {
  const made = observed.inventory
    .filter(({ kind }) => kind === 'machine')
    .map(({ name, rootOperationId }) => ({ rootOperationId, covers: [creationKey(name)] }));
  const sent = work.calls.flatMap((call) => [call, ...(call.batchedOperations ?? [])]);
  const keys = new Map<string, string[]>();
  for (const { rootOperationId: id, covers } of [...made, ...sent])
    if (id) keys.set(id, [...(keys.get(id) ?? []), ...covers]);
  return keys;
}
