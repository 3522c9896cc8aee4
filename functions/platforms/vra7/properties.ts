// A request can carry custom properties that its template lacks. They have a field of their own, so that a slip in
// the name of an input is still refused.
import type { Inputs } from '../../../model/fields.ts';
import { invalidInput } from '../../../model/problem.ts';
import type { MachineSpec } from '../../../model/spec.ts';
import { formatPath } from '../../../model/validate.ts';
import { suggest } from '../../../model/wording.ts';
import { concealing } from '../properties.ts';
import { componentsIn, withInputs } from './inputs.ts';

/** The component's own settings, which have types. A custom property is text. */
const isSetting = (name: string, value: unknown) =>
  name.startsWith('_') || ['nics', 'disks'].includes(name) || (value != null && typeof value !== 'string');

/** vRA numbers its machines, so a spec can know them only by component, or by a name that a property sets. */
function componentOf(name: string, path: string, data: Inputs): [string, Inputs] {
  const components = [...componentsIn(data)].filter(([, settings]) => 'cpu' in settings);
  const isIt = (other: unknown) => typeof other === 'string' && other.toLowerCase() === name.toLowerCase();
  const found =
    components.find(([component]) => isIt(component)) ??
    components.find(([, settings]) => Object.values(settings).some(isIt));
  if (found) return found;
  const advice = suggest(
    name,
    components.map(([component]) => component),
  );
  throw invalidInput({ path, message: `There is no component "${name}". ${advice}` });
}

/** Otherwise a slip would show only once the item had been built. `data` has the inputs and the properties in it. */
export function checkDependencies(data: Inputs, machines: MachineSpec[]): void {
  for (const [at, { dependsOn = [] }] of machines.entries())
    for (const [index, name] of dependsOn.entries())
      componentOf(name, `machines[${at}].dependsOn[${index}]`, data);
}

function whyRefused(name: string, settings: Inputs, given: Inputs): string | undefined {
  if (Object.hasOwn(given, name)) return 'The property is given twice for this component. Give it once.';
  if (Object.hasOwn(settings, name))
    return isSetting(name, settings[name])
      ? 'This is not a custom property. Give it in catalog.inputs.'
      : undefined;
  const alike = Object.keys(settings).find((other) => other.toLowerCase() === name.toLowerCase());
  return alike && `The case of a name matters. Did you mean "${alike}"?`;
}

/** The inputs, with each machine's properties among those of its component. */
export function withProperties(data: Inputs, inputs: Inputs, machines: MachineSpec[]): Inputs {
  const all = { ...inputs };
  machines.forEach((machine, index) => {
    const [component, settings] = componentOf(machine.name, `machines[${index}].name`, withInputs(data, all));
    const [given, { properties }] = [(all[component] ?? {}) as Inputs, machine];
    for (const name of Object.keys(properties ?? {})) {
      const message = whyRefused(name, settings, given);
      if (message) throw invalidInput({ path: formatPath(['machines', index, 'properties', name]), message });
    }
    if (properties) all[component] = { ...given, ...properties };
  });
  return all;
}

/** `Hostname` becomes the machine's name, which every message needs. */
export function concealedIn(machines: MachineSpec[]) {
  return concealing(
    machines.map(({ properties: { Hostname, ...properties } = {} }, index) => ({
      path: `machines[${index}].properties`,
      properties,
    })),
  );
}
