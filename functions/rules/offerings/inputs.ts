// Whether values are within what an offering's inputs allow.
import type { Inputs } from '../../../model/fields.ts';
import { type Offering, type OfferingInput, rangeOf } from '../../../model/offering.ts';
import { type FieldError, invalidFields, Refusal } from '../../../model/problem.ts';
import { formatPath } from '../../../model/validate.ts';
import { type TypedInputs, typeInputs } from '../input-schema.ts';
import { type Json, type Path, placeholdersIn, textOf } from './placeholders.ts';

export const INPUTS_PATH = ['offering', 'inputs'];

export function defaultsOf({ inputs }: Offering): Inputs {
  return Object.fromEntries(
    Object.entries(inputs).flatMap(([name, input]) =>
      input.default === undefined ? [] : [[name, input.default]],
    ),
  );
}

/** Every input with its type, from what is given or else from its default. */
export function inputsFor(offering: Offering, given: Inputs): TypedInputs {
  const values = { ...defaultsOf(offering), ...given };
  const typed = typedBy(offering.inputs, values, INPUTS_PATH);
  // The text around it is often YAML or a script, in which a new line could begin a setting or a command of its own.
  const broken = placeholdersIn(offering.spec).filter(
    ({ input, place }) => place === 'text' && /[\n\r\u0085\u2028\u2029]/.test(textOf(values[input])),
  );
  if (broken.length > 0)
    throw invalidFields(
      [...new Set(broken.map(({ input }) => input))].map((input) => ({
        path: formatPath([...INPUTS_PATH, input]),
        message: 'Must be one line.',
      })),
    );
  return typed;
}

/** What is wrong with one value, if anything. */
export function complaintAbout(input: OfferingInput, value: Json): string | undefined {
  try {
    typedBy({ value: input }, { value }, []);
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.problem.errors?.[0]?.message;
    throw error;
  }
}

function typedBy(inputs: Offering['inputs'], values: Inputs, root: Path): TypedInputs {
  const withRange = ({ path, message }: FieldError): FieldError => {
    const [, input] = Object.entries(inputs).find(([name]) => formatPath([...root, name]) === path) ?? [];
    if (input && message === 'Required.') return { path, message: `Required: ${rangeOf(input)}.` };
    return input && /^Must be (of type|at least|at most)/.test(message)
      ? { path, message: `Must be ${rangeOf(input)}.` }
      : { path, message };
  };
  try {
    return typeInputs({ type: 'object', properties: inputs, required: Object.keys(inputs) }, values, root);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const errors = (error.problem.errors ?? []).map(withRange);
    throw invalidFields([...new Map(errors.map((each) => [each.path, each])).values()]);
  }
}
