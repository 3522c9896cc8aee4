// The one input that can change after provisioning is a component's `_cluster`, the number of its machines.
import type { WantedMachine } from '../../../model/drift.ts';
import { Inputs } from '../../../model/fields.ts';
import type { Machine } from '../../../model/observation.ts';
import { invalidInput, NeedsConsent, Refusal } from '../../../model/problem.ts';
import { formatPath } from '../../../model/validate.ts';
import { countOf, suggest } from '../../../model/wording.ts';
import { typeInputs } from '../../rules/input-schema.ts';
import type { Fill } from './day2.ts';
import { componentsIn, withInputs } from './inputs.ts';

export interface Scaling {
  component: string;
  from: number;
  to: number;
}

const cluster = {
  type: 'object',
  properties: { _cluster: { type: 'integer', minimum: 1 } },
  required: ['_cluster'],
};

/** The numbers that are asked for, by component. */
function countsIn(inputs: Inputs): Map<string, number> {
  for (const [name, value] of Object.entries(inputs)) {
    const settings = Inputs.safeParse(value).data;
    const other = settings && Object.keys(settings).find((setting) => setting !== '_cluster');
    if (settings && other === undefined) continue;
    throw new Refusal(
      'unsupported',
      `vRA 7 cannot change ${formatPath(other ? [name, other] : [name])} after provisioning, only a component’s number of machines. Resize a machine, change its disks or run one of vRA’s own actions.`,
    );
  }
  const properties = Object.fromEntries(Object.keys(inputs).map((name) => [name, cluster]));
  const typed = typeInputs({ properties }, inputs, ['inputs']).inputs as Record<string, { _cluster: number }>;
  return new Map(Object.entries(typed).map(([name, { _cluster }]) => [name, _cluster]));
}

/** The components that do not have as many machines as is asked. */
export function scalingsFor(inputs: Inputs, machines: Machine[]): Scaling[] {
  return [...countsIn(inputs)]
    .map(([component, to]) => ({
      component,
      to,
      from: machines.filter((each) => each.component === component).length,
    }))
    .filter(({ from, to }) => from !== to);
}

export function inputsToRebuild(lost: WantedMachine[], all: WantedMachine[]): Inputs {
  const countOfItsKind = ({ component }: WantedMachine) =>
    all.filter((each) => each.component === component).length;
  return Object.fromEntries(
    lost.map((machine) => [machine.component ?? machine.name, { _cluster: countOfItsKind(machine) }]),
  );
}

export function checkConsent(scalings: Scaling[], allowDataLoss = false): void {
  const shrinking = scalings.find(({ from, to }) => to < from);
  if (!shrinking || allowDataLoss) return;
  const { component, from, to } = shrinking;
  throw new NeedsConsent(
    `Scaling ${component} in deletes ${countOf(from - to, 'machine')} that vRA picks. To pick for yourself, remove them by name.`,
    'allowDataLoss',
  );
}

export function scaling(scalings: Scaling[]): Fill {
  return (data, { offer }) => {
    const components = componentsIn(data);
    const fixed = scalings.find(({ component }) => components.get(component)?._cluster === undefined);
    if (fixed) {
      const advice = suggest(fixed.component, [...components.keys()]);
      throw invalidInput({
        path: 'inputs',
        message: `${offer.name} has no component "${fixed.component}". ${advice}`,
      });
    }
    return withInputs(
      data,
      Object.fromEntries(scalings.map(({ component, to }) => [component, { _cluster: to }])),
    );
  };
}
