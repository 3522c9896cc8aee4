// What a hook sets on machines that are still to be made.
import * as z from 'zod';
import type { Request } from '../../../model/actions.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { type Inputs, Tags } from '../../../model/fields.ts';
import type { HookAnswer, MachineSettings } from '../../../model/hooks.ts';
import type { OperationPayload, StoredSpec } from '../../../model/records/payload.ts';
import { invalidInput } from '../../../model/problem.ts';
import { type DeploymentSpec, inputsIn, type MachineSpec, sourceOf } from '../../../model/spec.ts';
import { validate } from '../../../model/validate.ts';
import { suggest } from '../../../model/wording.ts';
import { changedInputs, withInputs } from '../files/desired-spec.ts';
import { sameName } from '../goals/context.ts';
import { revised } from '../revise.ts';
import { hooksOf, withHooks } from './calls.ts';

/** The machines that a request lists, among which are those that it makes. A catalog item or a template lists none. */
export function machinesIn({
  request,
  lookups,
}: Pick<OperationPayload, 'request' | 'lookups'>): MachineSpec[] {
  if (request.action === 'provision') return sourceOf(request.spec) ? [] : (request.spec.machines ?? []);
  return request.action === 'add-machines' ? request.machines : (lookups.machineSpecs ?? []);
}

/** Puts the answer's tags on the record, and notes its settings with each machine. `asked` are those that the hook was asked about. */
export function withAnswerNoted(
  record: DeploymentRecord,
  answer: HookAnswer,
  asked: string[],
  listed: MachineSpec[],
): DeploymentRecord {
  const { tags, machines: given = [] } = answer;
  for (const [index, { name }] of given.entries()) {
    if (listed.some((machine) => sameName(machine.name, name))) continue;
    const message =
      listed.length > 0
        ? `There is no machine "${name}" to make. ${suggest(name, asked)}`
        : 'A catalog item or a template decides its own machines. Set its inputs instead.';
    throw invalidInput({ path: `machines[${index}].name`, message });
  }
  const hooks = hooksOf(record);
  const machines = hooks.machines.map((known) => {
    // A receiver may repeat its first answer to a retry, in which some machines exist already.
    const { name, ...settings } =
      (known.platformId ? undefined : given.find((each) => sameName(each.name, known.name))) ?? {};
    return name === undefined ? known : { ...known, setByHooks: { ...known.setByHooks, ...settings } };
  });
  const merged = validate(z.object({ tags: Tags }), { tags: { ...record.desired.tags, ...tags } });
  return withHooks(revised(record, { desired: merged }), {
    machines,
    tags: tags ? { ...hooks.tags, ...tags } : hooks.tags,
  });
}

function withSpecInputs(spec: DeploymentSpec, inputs: Inputs): DeploymentSpec {
  const { catalog, blueprint, template } = spec;
  const merged = withInputs(inputsIn(spec), inputs);
  if (catalog) return { ...spec, catalog: { ...catalog, inputs: merged } };
  if (blueprint) return { ...spec, blueprint: { ...blueprint, inputs: merged } };
  if (template) return { ...spec, template: { ...template, parameters: merged } };
  throw invalidInput({ path: 'inputs', message: 'This deployment lists its machines, and takes no inputs.' });
}

/** The payload with all that hooks have set for its machines, and with these inputs. It remembers what was asked. */
export function withSettings(
  payload: OperationPayload,
  record: DeploymentRecord,
  inputs?: Inputs,
): OperationPayload {
  const { request, lookups, asked = { request, machineSpecs: lookups.machineSpecs } } = payload;
  const settingsOf = (name: string): MachineSettings | undefined =>
    hooksOf(record).machines.find((each) => sameName(each.name, name))?.setByHooks;
  const machines = machinesIn(payload).map((machine) => ({ ...machine, ...settingsOf(machine.name) }));

  if (request.action === 'provision') {
    const spec = machines.length > 0 ? { ...request.spec, machines } : request.spec;
    return { ...payload, asked, request: { ...request, spec: inputs ? withSpecInputs(spec, inputs) : spec } };
  }
  if (inputs) throw invalidInput({ path: 'inputs', message: 'Inputs can be set only before a provision.' });
  return request.action === 'add-machines'
    ? { ...payload, asked, request: { ...request, machines } }
    : { ...payload, asked, lookups: { ...lookups, machineSpecs: machines } };
}

/** The request as a person made it. A retry asks the hooks again, and a repeat is compared with this. */
export const requestAsAsked = ({ request, asked, order }: OperationPayload): Request =>
  order?.asked ?? asked?.request ?? request;

/** A machine's address goes back to its hook with the machine, so what it was made from is stored without it. */
function machineAsAsked({ asked }: OperationPayload, machine: MachineSpec): MachineSpec {
  const listed =
    asked && machinesIn({ request: asked.request, lookups: { machineSpecs: asked.machineSpecs } });
  const own = listed?.find(({ name }) => sameName(name, machine.name));
  return own ? { ...machine, hostname: own.hostname, networks: own.networks } : machine;
}

/** A file is later compared with what was asked, so the spec is stored as that was. Its inputs are stored as they were sent. */
export function storedAsAsked(
  stored: StoredSpec,
  payload: OperationPayload,
  rootOperationId: string,
): StoredSpec {
  const { asked, request } = payload;
  if (!asked) return stored;
  const attempts = {
    ...stored.attempts,
    [rootOperationId]: (stored.attempts[rootOperationId] ?? []).map((each) => machineAsAsked(payload, each)),
  };
  if (asked.request.action !== 'provision' || request.action !== 'provision') return { ...stored, attempts };
  const { spec } = asked.request;
  const inputs = inputsIn(request.spec);
  return { ...stored, attempts, spec, inputs, replacedByHooks: changedInputs(inputs, inputsIn(spec), true) };
}

/** For the audit trail. Of inputs it has only the names. */
export function describeSettings({ tags = {}, inputs = {}, machines = [] }: HookAnswer): string[] {
  return [
    ...Object.entries(tags).map(([key, value]) => `the tag ${key}=${value}`),
    ...Object.keys(inputs).map((name) => `the input ${name}`),
    ...machines.flatMap(({ name, hostname, networks = [] }) => [
      ...(hostname ? [`the host name of ${name} to ${hostname}`] : []),
      ...networks.map(
        ({ name: network, address }) => `${name} on ${network}${address ? ` at ${address}` : ''}`,
      ),
    ]),
  ];
}
