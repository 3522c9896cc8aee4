// What the lines of vRA's plan mean for the machines that are there.
import type { Inputs } from '../../../../model/fields.ts';
import type { Machine } from '../../../../model/observation.ts';
import type { Expectation } from '../../../../model/records/call.ts';
import { Count, isMachineType } from '../wire.ts';
import { changedProperties, type PlanLine, type Planner } from './plan.ts';

/** A machine's properties, in vRA's own schema. What a template calls its inputs plays no part. */
const sizeProperties = [
  ['cpuCount', 'cpus'],
  ['totalMemoryMB', 'memoryMb'],
] as const;
const changeWhileRunning = ['attachedDisks', 'tags', 'count', '_clusterAllocationSize'];
const amounts = ['count', '_clusterAllocationSize', 'attachedDisks', 'capacityGb'];
const MOST_INPUTS_TRIED = 3;

const isAboutMachine = ({ resourceType }: PlanLine) =>
  resourceType === undefined || isMachineType(resourceType);
const machineIn = ({ resourceName }: PlanLine, machines: Machine[]) =>
  machines.find(({ component }) => component === resourceName);

/** A reason that is not known to be harmless counts too. */
export function lossesIn(plan: PlanLine[]): string[] {
  return plan.flatMap((line) => {
    const { resourceName, resourceReason = '' } = line;
    if (resourceReason === 'UPDATE' && shrinks(line)) return `it takes something from "${resourceName}"`;
    if (['CREATE', 'UPDATE', 'READ'].includes(resourceReason)) return [];
    if (resourceReason === 'DELETE') return `it deletes "${resourceName}"`;
    return resourceReason === 'RECREATE'
      ? `it makes "${resourceName}" again`
      : `vRA does not say what it does to "${resourceName}"`;
  });
}

/** Fewer machines, fewer disks or a smaller one, which may have no line of its own. */
function shrinks({ oldProperties, newProperties }: PlanLine): boolean {
  const amountOf = (value: unknown) => (Array.isArray(value) ? value.length : Number(value));
  return amounts.some((name) => amountOf(newProperties[name]) < amountOf(oldProperties[name]));
}

export function restartedBy(plan: PlanLine[], machines: Machine[]): Machine[] {
  const touched = plan.filter(isAboutMachine).flatMap((line) => {
    if (['CREATE', 'DELETE', 'READ'].includes(line.resourceReason ?? '')) return [];
    const changed = changedProperties(line);
    const isGentle =
      line.resourceReason === 'UPDATE' &&
      changed.length > 0 &&
      changed.every((name) => changeWhileRunning.includes(name)) &&
      resizesIn([line], machines).length === 0;
    return isGentle ? [] : (machineIn(line, machines) ?? machines);
  });
  return machines.filter((machine) => machine.power !== 'off' && touched.includes(machine));
}

function resizesIn(plan: PlanLine[], machines: Machine[]) {
  return plan.flatMap((line) => {
    const machine = line.resourceReason === 'UPDATE' && machineIn(line, machines);
    return sizeProperties.flatMap(([property, field]) => {
      const [from, to] = [machine ? machine[field] : undefined, Count.parse(line.newProperties[property])];
      return machine && from && to && from !== to ? { line, machine, property, field, from, to } : [];
    });
  });
}

export function expectationOf(plan: PlanLine[] | undefined, machines: Machine[]): Expectation {
  const sizes: Expectation['sizes'] = Object.fromEntries(machines.map(({ platformId }) => [platformId, {}]));
  if (!plan) return { sizes, aDifference: false };
  for (const { line, machine, property, field, to } of resizesIn(plan, machines))
    if (changedProperties(line).includes(property))
      sizes[machine.platformId] = { ...sizes[machine.platformId], [field]: to };

  const lines = plan.filter(({ resourceType = '' }) => isMachineType(resourceType));
  const has = (reason: string) => lines.some(({ resourceReason }) => resourceReason === reason);
  const disksIn = ({ attachedDisks }: PlanLine['newProperties']) =>
    Array.isArray(attachedDisks) ? attachedDisks.length : NaN;
  const disksAddedBy = (line: PlanLine) => disksIn(line.newProperties) - disksIn(line.oldProperties);
  const moreDisks = lines.flatMap((line) => {
    const machine = disksAddedBy(line) > 0 && machineIn(line, machines);
    return machine ? [[machine.platformId, disksAddedBy(line)] as const] : [];
  });
  return {
    sizes,
    aDifference: has('DELETE') || lines.some((line) => Math.abs(disksAddedBy(line)) > 0),
    aNewMachine: has('CREATE') || has('RECREATE'),
    moreDisks: Object.fromEntries(moreDisks),
  };
}

interface Planned {
  inputs: Inputs;
  plan: PlanLine[] | undefined;
}

/**
 * An update would put a machine that was resized since back to the size in its inputs. One of the inputs in `free`
 * is given the real size instead, if the plan then shows that this undoes the resize and does nothing else.
 */
export async function planKeepingSizes(
  planner: Planner,
  inputs: Inputs,
  free: string[],
  machines: Machine[],
): Promise<Planned> {
  let best: Planned = { inputs, plan: await planner(inputs) };
  if (best.plan && isOfNewDeployment(best.plan, machines)) return { inputs, plan: undefined };
  for (const [, field] of sizeProperties) {
    const resize = resizesIn(best.plan ?? [], machines).find((each) => each.field === field);
    if (!resize) continue;
    const before = effectsOf(best.plan ?? []);
    for (const name of free.filter((each) => best.inputs[each] === resize.to).slice(0, MOST_INPUTS_TRIED)) {
      const tried = { ...best.inputs, [name]: resize.from };
      const plan = await planner(tried);
      if (!plan || resizesIn(plan, machines).some((each) => each.field === field)) continue;
      if (effectsOf(plan).some((effect) => !before.includes(effect))) continue;
      best = { inputs: tried, plan };
      break;
    }
  }
  return best;
}

/** A plan that creates a machine which is there was not made against this deployment, and shows none of its losses. */
function isOfNewDeployment(plan: PlanLine[], machines: Machine[]): boolean {
  const bare = (name = '') => name.replace(/\[0]$/, '');
  const present = new Set(machines.map(({ component }) => bare(component)));
  return plan.some((line) => line.resourceReason === 'CREATE' && present.has(bare(line.resourceName)));
}

function effectsOf(plan: PlanLine[]): string[] {
  return plan.flatMap((line) => {
    const about = `${line.resourceReason ?? ''} ${line.resourceName}`;
    const changes = changedProperties(line).map((name) =>
      JSON.stringify([about, name, line.newProperties[name]]),
    );
    return [about, ...changes];
  });
}
