// Updating a deployment's inputs applies its template again, which can drop disks and machines.
import { isDeepStrictEqual } from 'node:util';
import type { Inputs } from '../../../../model/fields.ts';
import type { Machine, Observation } from '../../../../model/observation.ts';
import type { Size } from '../../../../model/payload.ts';
import { NeedsConsent, Refusal } from '../../../../model/problem.ts';
import type { Expectation } from '../../../../model/records.ts';
import { listOf } from '../../../../model/wording.ts';
import { path } from '../../http.ts';
import { typeInputs } from '../../inputs.ts';
import type { Vra8Api } from '../api.ts';
import { Deployment, Request } from '../wire.ts';
import { findOffered, schemaOf, type Wish } from './offers.ts';

export const UPDATE = 'Deployment.Update';

/** Inputs that templates commonly pass straight to the machine's property of the same name. */
const sizeInputs = { cpuCount: 'cpus', totalMemoryMB: 'memoryMb' } as const;
const COUNT_INPUT = /^(machine|instance|node|vm)?count$/i;

interface Terms {
  allowDataLoss: boolean;
  seen: Observation;
}

export async function typeUpdate(api: Vra8Api, asked: Wish, isBusy: boolean) {
  const offered = await findOffered(api, asked, undefined, isBusy);
  const schema = await schemaOf(api, offered);
  return { offered, schema, ...typeInputs({ ...schema, required: [] }, asked.inputs ?? {}, ['inputs']) };
}

export async function checkUpdate(api: Vra8Api, asked: Wish, { allowDataLoss, seen }: Terms, isBusy = false) {
  const { offered, schema, inputs: changed, secrets } = await typeUpdate(api, asked, isBusy);
  const current = await appliedInputs(api, asked.deploymentId);
  checkNothingIsLost(seen, risksOf(current, changed, seen), allowDataLoss);

  // Whether an input that is left out keeps its value is not known, so all are sent.
  const unchanged = Object.entries(current).filter(
    ([name]) => schema.properties && name in schema.properties,
  );
  const inputs = { ...Object.fromEntries(unchanged), ...realSizes(current, seen), ...changed };
  return {
    ...offered,
    inputs,
    secrets,
    expects: expectationOf({ ...current, ...realSizes(current, seen) }, changed, seen),
  };
}

/** A deployment shows the inputs that were last asked for, even by an update that failed. */
async function appliedInputs(api: Vra8Api, deploymentId: string): Promise<Inputs> {
  const { status, inputs } = await api.require(path`/deployment/api/deployments/${deploymentId}`, Deployment);
  if (status !== 'UPDATE_FAILED') return inputs;
  const requests = await api.list(path`/deployment/api/deployments/${deploymentId}/requests`, Request, {
    $orderby: 'createdAt desc',
  });
  const applied = requests.find(
    (request) =>
      request.status === 'SUCCESSFUL' && (request.actionId === UPDATE || request.name === 'Create'),
  );
  return applied?.inputs ?? inputs;
}

/** The template cannot be seen from here, so only a size, a larger number and a longer list count as safe. */
function risksOf(current: Inputs, changed: Inputs, { machines }: Observation): string[] {
  const added = machines
    .flatMap(({ disks }) => disks)
    .filter(({ boot, adapterState }) => !boot && !adapterState?.declared);
  const unsafe = Object.entries(changed).filter(
    ([name, value]) => !(name in sizeInputs) && !onlyGrows(current[name], value),
  );
  return [
    ...(added.length > 0 ? [`the template does not have ${listOf(added.map(({ name }) => name))}`] : []),
    ...unsafe.map(([name]) => `the new value of ${name} may take something out of it`),
  ];
}

function onlyGrows(before: unknown, after: unknown): boolean {
  if (typeof before === 'number' && typeof after === 'number') return after >= before;
  if (Array.isArray(before) && Array.isArray(after))
    return before.every((item, index) => onlyGrows(item, after[index]));
  if (typeof before !== 'object' || typeof after !== 'object' || !before || !after)
    return isDeepStrictEqual(before, after);
  return Object.entries(before).every(([key, value]) => onlyGrows(value, (after as Inputs)[key]));
}

function checkNothingIsLost({ machines }: Observation, risks: string[], allowDataLoss: boolean): void {
  const [precious] = machines.flatMap(({ disks }) => disks).filter(({ independent }) => independent);
  if (precious) {
    const detail = `An update could delete "${precious.name}", which is marked keep or is someone else's. Detach it first.`;
    throw new Refusal('wrong-state', detail);
  }
  if (risks.length === 0 || allowDataLoss) return;
  throw new NeedsConsent(`This update could drop a disk: ${risks.join(', and ')}.`, 'allowDataLoss');
}

/** A machine that was resized since would otherwise be put back to the size in its inputs. */
function realSizes(current: Inputs, { machines: [only, another] }: Observation): Inputs {
  const inputs = Object.entries(sizeInputs).flatMap(([name, field]) => {
    const real = another ? undefined : only?.[field];
    return real && name in current ? [[name, real] as const] : [];
  });
  return Object.fromEntries(inputs);
}

/** An input is taken to control something only if its name says so and its old value matches what is there. */
function expectationOf(current: Inputs, changed: Inputs, { machines }: Observation): Expectation {
  const size: Size = {};
  for (const [name, field] of Object.entries(sizeInputs)) {
    const value = changed[name];
    if (typeof value === 'number' && machines.every((machine) => machine[field] === current[name]))
      size[field] = value;
  }
  const declaredDisks = machines[0]?.disks.filter(
    ({ boot, adapterState }) => !boot && adapterState?.declared,
  ).length;
  const aDifference = Object.entries(changed).some(([name, value]) => {
    const before = current[name];
    if (Array.isArray(before) && Array.isArray(value)) {
      return /disk/i.test(name) && before.length === declaredDisks && value.length !== before.length;
    }
    return COUNT_INPUT.test(name) && before === machines.length && value !== before;
  });
  const aNewMachine = Object.entries(changed).some(
    ([name, value]) => COUNT_INPUT.test(name) && callsForMore(current[name], value, machines),
  );
  const sizes = Object.fromEntries(machines.map(({ platformId }) => [platformId, size]));
  return { sizes, aDifference, aNewMachine };
}

/**
 * A count can be ahead of its machines: a request failed or did nothing, or one was removed. Those that remain of a
 * cluster still show that it counts them, by names such as `Web[2]`.
 */
function callsForMore(before: unknown, after: unknown, machines: Machine[]): boolean {
  if (typeof before !== 'number' || typeof after !== 'number' || after < before) return false;
  const isCluster = machines.every(({ component = '' }) => /\[\d+]$/.test(component));
  const countsThem = before === machines.length || (before > machines.length && isCluster);
  return countsThem && after > machines.length;
}
