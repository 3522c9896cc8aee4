// The inputs of an update, and of one of the platform's own actions.
import type { ReactNode } from 'react';
import type { CatalogEntry, DeploymentSpec, InputSummary } from '../../client/index.ts';
import { manifestOf } from '../../functions/platforms/manifests.ts';
import type { Inputs } from '../../model/fields.ts';
import { invalidInput } from '../../model/problem.ts';
import { inputsIn as inputsOf, sourceOf } from '../../model/spec.ts';
import type { Typing, Values } from '../ui/form.tsx';
import { InputField, InputFields } from './fields.tsx';
import { nested, typedFor, valueIn } from './values.ts';

const PATH = 'inputs';

interface InputsForm {
  initial?: Values;
  controls: (form: Typing) => ReactNode;
  read: (values: Values) => Inputs;
}

const unknown: InputSummary = { name: PATH, type: 'object', required: false, secure: false };

/** For where nothing says which inputs there are. */
export const anyInputs: InputsForm = {
  controls: (form) => <InputField form={form} path={PATH} input={unknown} />,
  read: (values) => (valueIn(unknown, PATH, values) ?? {}) as Inputs,
};

/** The fields begin with the present values, and only those that are changed are sent. */
export function inputsToUpdate(platform: string, catalog: CatalogEntry[], spec?: DeploymentSpec): InputsForm {
  const source = spec && catalog.find(({ kind, name }) => kind in spec && name === sourceOf(spec));
  const inputs = source?.inputs
    ?.filter(({ fixed }) => !fixed)
    .map((input) => ({ ...input, required: false }));
  if (!spec || spec.offering || !inputs?.length) return anyInputs;

  const isNested = manifestOf(platform)?.nestsInputs;
  const pathOf = ({ name }: InputSummary) => `${PATH}.${name}`;
  function presentOf({ name }: InputSummary) {
    const [component = '', setting = ''] = name.split('.');
    const present = spec ? inputsOf(spec) : {};
    return isNested ? (present[component] as Inputs | undefined)?.[setting] : present[name];
  }
  const initial = Object.fromEntries(
    inputs.flatMap((input) => Object.entries(typedFor(input, pathOf(input), presentOf(input)))),
  );

  function read(values: Values): Inputs {
    const changed = (inputs ?? []).flatMap((input) => {
      const [before, after] = [initial, values].map((typed) => valueIn(input, pathOf(input), typed));
      const value = after ?? (before && input.type === 'array' ? [] : undefined);
      return value === undefined || JSON.stringify(value) === JSON.stringify(before)
        ? []
        : [[input.name, value] as const];
    });
    if (changed.length === 0) throw invalidInput({ path: PATH, message: 'Change at least one of these.' });
    return isNested ? nested(Object.fromEntries(changed)) : Object.fromEntries(changed);
  }
  return { initial, read, controls: (form) => <InputFields form={form} path={PATH} inputs={inputs} /> };
}
