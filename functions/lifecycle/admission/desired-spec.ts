// What a deployment was made from is kept sealed with the operations that made it, and read back from there.
import type { DeploymentRecord } from '../../../model/records.ts';
import { inputsIn, type Origins, withInputs } from '../../rules/files/origins.ts';
import { openPayload } from '../store/payload.ts';
import { requireOperation } from '../queries/read.ts';
import type { Services } from '../services.ts';

export async function recall(services: Services, record: DeploymentRecord): Promise<Origins> {
  const { provisionId, inventory, inputsChangedBy, listsMachines } = record;
  const orderOf = async (id: string) => openPayload(services, await requireOperation(services, id));
  const { request: first } = await orderOf(provisionId);
  const spec = first.action === 'provision' ? first.spec : undefined;

  let inputs = spec ? inputsIn(spec) : {};
  for (const { request, lookups } of await Promise.all(inputsChangedBy.map(orderOf)))
    inputs = withInputs(inputs, request.action === 'update-inputs' ? request.inputs : (lookups.inputs ?? {}));

  const made = inventory.filter(({ kind, origin }) => listsMachines && kind === 'machine' && origin);
  const makers = [...new Set(made.map(({ origin = '' }) => origin))];
  const orders = new Map(await Promise.all(makers.map(async (id) => [id, await orderOf(id)] as const)));
  const machines: Origins['machines'] = new Map();
  for (const { name, origin = '' } of made) {
    const { request, lookups } = orders.get(origin) ?? {};
    const wishes =
      request?.action === 'add-machines'
        ? request.machines
        : (lookups?.wishes ?? (origin === provisionId ? spec?.machines : []));
    const wish = wishes?.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
    if (wish) machines.set(name.toLowerCase(), wish);
  }
  return { spec, inputs, machines };
}

/** The secure inputs that it was ever given. */
export async function secretsOf({ sealer }: Services, { secrets }: DeploymentRecord): Promise<string[]> {
  return secrets ? (JSON.parse(await sealer.open(secrets)) as string[]) : [];
}
