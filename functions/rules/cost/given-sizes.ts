// Some installations do not show a machine's size. It is then counted at the size that Tenure last gave it.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Machine } from '../../../model/observation.ts';
import type { OperationPayload } from '../../../model/records/payload.ts';
import type { SizeSpec } from '../../../model/spec.ts';
import { machinesMatching } from '../goals/select.ts';
import { withItem } from '../revise.ts';

export function withKnownSize({ observed }: DeploymentRecord, machine: Machine): Machine {
  if (machine.cpus !== undefined) return machine;
  return {
    ...machine,
    ...observed.inventory.find(({ platformId }) => platformId === machine.platformId)?.givenSize,
  };
}

/** For a request that has reached its goal. */
export function noteGivenSizes(record: DeploymentRecord, payload: OperationPayload): DeploymentRecord {
  const { sizes = {}, imageSizes = {} } = payload.lookups;
  const machines = record.observed.latest?.machines ?? [];
  const given = sizesAskedFor(payload, machines).flatMap(({ name, size, ...asked }) =>
    machinesMatching(name, machines)
      .filter(({ cpus }) => cpus === undefined)
      .map((machine) => {
        const known = withKnownSize(record, machine);
        const before = known.cpus === undefined ? imageSizes[name] : known;
        const { cpus = before?.cpus, memoryMb = before?.memoryMb } = size ? (sizes[size] ?? {}) : asked;
        return { platformId: machine.platformId, givenSize: { cpus, memoryMb } };
      }),
  );
  return given.reduce((next, { platformId, givenSize }) => withItem(next, platformId, { givenSize }), record);
}

function sizesAskedFor(
  { request, lookups }: OperationPayload,
  machines: Machine[],
): (SizeSpec & { name: string })[] {
  if (request.action === 'resize')
    return (request.machines ?? machines.map(({ name }) => name)).map((name) => ({ ...request, name }));
  if (request.action === 'add-machines') return request.machines;
  return lookups.machineSpecs ?? (request.action === 'provision' ? request.spec.machines : undefined) ?? [];
}
