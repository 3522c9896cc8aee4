// The order as the record keeps it: what a spec changes of it, and how a plan and an export show it.
import type { PlannedChange } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { secondsIn } from '../../../model/duration.ts';
import type { Machine } from '../../../model/observation.ts';
import { type OrderEntry, orderSettings } from '../../../model/order.ts';
import type { MachineSpec } from '../../../model/spec.ts';
import { digest } from '../digest.ts';
import { sameName } from '../goals/context.ts';
import { machinesInFile } from '../goals/select.ts';
import { isOpen } from '../operations/calls.ts';
import { planLine } from '../plan/lines.ts';
import { revised } from '../revise.ts';

const hasSettings = (entry: OrderEntry) => orderSettings.some((field) => entry[field] !== undefined);

function withoutDefaults({ name, dependsOn = [], startDelay = '', shutdown }: OrderEntry): OrderEntry {
  return {
    name,
    ...(dependsOn.length > 0 && { dependsOn }),
    ...(secondsIn(startDelay) > 0 && { startDelay }),
    ...(shutdown === 'graceful-only' && { shutdown }),
  };
}

/** What a spec leaves out stays as it is. Giving a setting its default takes it away. */
export function orderWith(order: OrderEntry[], specs: OrderEntry[], machines: Machine[]): OrderEntry[] {
  const entries = new Map(order.map((entry) => [entry.name.toLowerCase(), entry]));
  for (const spec of specs.filter(hasSettings)) {
    const name = entryNameFor(spec.name, machines);
    const was = entries.get(name.toLowerCase());
    const { dependsOn = was?.dependsOn, startDelay = was?.startDelay, shutdown = was?.shutdown } = spec;
    entries.set(name.toLowerCase(), withoutDefaults({ name, dependsOn, startDelay, shutdown }));
  }
  return [...entries.values()].filter(hasSettings);
}

/** A file can also call a machine by its id or by a new name on the platform, and still means the same entry. */
function entryNameFor(name: string, machines: Machine[]): string {
  const machine = machines.find(
    ({ platformId, platformName = '' }) => platformId === name || sameName(platformName, name),
  );
  const isUnique = machine && machinesInFile(machine.name, machines).length === 1;
  return isUnique && machinesInFile(name, machines).includes(machine) ? machine.name : name;
}

function withOrder(record: DeploymentRecord, order: OrderEntry[]): DeploymentRecord {
  return revised(record, { desired: { order: order.length > 0 ? order : undefined } });
}

const machinesOf = ({ observed }: DeploymentRecord) => observed.latest?.machines ?? [];

export function wantOrder(record: DeploymentRecord, specs: OrderEntry[]): DeploymentRecord {
  return withOrder(record, orderWith(record.desired.order ?? [], specs, machinesOf(record)));
}

function limitedTo(order: OrderEntry[], isKnown: (name: string) => boolean): OrderEntry[] {
  const names = new Set(order.flatMap(({ name, dependsOn = [] }) => [name, ...dependsOn]));
  const known = new Set([...names].filter(isKnown));
  return order
    .filter(({ name }) => known.has(name))
    .map((entry) =>
      withoutDefaults({ ...entry, dependsOn: entry.dependsOn?.filter((name) => known.has(name)) }),
    )
    .filter(hasSettings);
}

/** A later machine does not inherit the place of one that was removed. One that was lost keeps its place for a repair. */
export function forgetRemovedMachines(record: DeploymentRecord): DeploymentRecord {
  const { listsMachines, whole, desired, work } = record;
  if (!desired.order || !listsMachines || !whole || work.calls.some(isOpen)) return record;
  const isKnown = (name: string) =>
    machinesInFile(name, machinesOf(record)).length > 0 ||
    desired.machines.some((wanted) => sameName(wanted.name, name));
  return withOrder(record, limitedTo(desired.order, isKnown));
}

/** The lines of a plan, for the machines that exist. A new machine's are among those of its creation. */
export function describeOrder(
  before: OrderEntry[],
  after: OrderEntry[],
  exists: (name: string) => boolean,
): PlannedChange[] {
  const byName = (order: OrderEntry[]) => new Map(order.map((entry) => [entry.name.toLowerCase(), entry]));
  const [was, is] = [byName(before), byName(after)];
  return [...new Map([...was, ...is])].flatMap(([key, { name }]) =>
    orderSettings.flatMap((field) => {
      const [from = null, to = null] = [was.get(key)?.[field], is.get(key)?.[field]];
      return digest(from) === digest(to) || !exists(name) ? [] : [planLine(name, field, from, to)];
    }),
  );
}

/** For an export. An entry under another name, such as a component's, comes first, so that a machine's own has the last word. */
export function specsWithOrder(specs: MachineSpec[], record: DeploymentRecord): MachineSpec[] {
  const machines = machinesOf(record).filter(({ stranger }) => !stranger);
  const order = limitedTo(record.desired.order ?? [], (name) => machinesInFile(name, machines).length > 0);
  return [
    ...order.filter(
      (entry) => !record.listsMachines && !specs.some(({ name }) => sameName(name, entry.name)),
    ),
    ...specs.map((spec) => ({
      ...spec,
      ...order.find(({ name }) => sameName(name, spec.name)),
      name: spec.name,
    })),
  ];
}
