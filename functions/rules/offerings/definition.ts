// What an offering must be like to be saved.
import { Ajv } from 'ajv';
import type { Inputs } from '../../../model/fields.ts';
import type { Offering, OfferingInput } from '../../../model/offering.ts';
import { type FieldError, invalidFields, messageOf, Refusal } from '../../../model/problem.ts';
import type { DeploymentSpec } from '../../../model/spec.ts';
import { formatPath } from '../../../model/validate.ts';
import { suggest } from '../../../model/wording.ts';
import { complaintAbout, defaultsOf } from './inputs.ts';
import { type Json, type Placeholder, placeholdersIn } from './placeholders.ts';
import { declaredSizeOf, isWithin, specWith } from './render.ts';

const notInSpec = {
  name: 'Each deployment has a name of its own. Leave it out.',
  team: 'List the teams that may use it under teams.',
  offering: 'An offering cannot be made from another.',
};

export function checkDefinition({ inputs, spec, size }: Offering): void {
  const errors = [
    ...Object.entries(inputs).flatMap(([name, input]) => flawsOfInput(name, input)),
    ...placeholdersIn({ spec, size }).flatMap((placeholder) => {
      const message = flawOf(placeholder, Object.keys(inputs));
      return message ? [{ path: formatPath(placeholder.path), message }] : [];
    }),
    ...Object.entries(notInSpec).flatMap(([field, message]) =>
      field in spec ? [{ path: `spec.${field}`, message }] : [],
    ),
  ];
  // Two inputs can each be right and still clash, as by their `$id`.
  if (errors.length === 0) errors.push(...flawsOfSchemas('inputs', inputs));
  if (errors.length > 0) throw invalidFields(errors);
}

/**
 * A keyword that is misspelt, or that would not be enforced, is a limit that does not hold. They are compiled as they
 * are used, as the fields of one object, where a `$ref` does not mean what it does alone.
 */
function flawsOfSchemas(path: string, properties: Offering['inputs']): FieldError[] {
  try {
    new Ajv({ strictTypes: false, strictTuples: false, unicodeRegExp: false, logger: false }).compile({
      properties,
    });
    return [];
  } catch (error) {
    return [
      {
        path,
        message: `This is not a JSON Schema that Tenure can enforce: ${messageOf(error).replace('strict mode: ', '')}.`,
      },
    ];
  }
}

function flawsOfInput(name: string, input: OfferingInput): FieldError[] {
  const [path, usual] = [`inputs.${name}`, input.default];
  const flaws = flawsOfSchemas(path, { [name]: input });
  if (flaws.length > 0) return flaws;
  if ((input.minimum ?? -Infinity) > (input.maximum ?? Infinity))
    return [{ path: `${path}.minimum`, message: 'Must be at most the maximum.' }];
  if (usual === undefined) return [];
  const message = input.writeOnly
    ? 'Everyone who may use the offering sees a default. Leave it out.'
    : complaintAbout(input, usual);
  return message ? [{ path: `${path}.default`, message }] : [];
}

function flawOf({ input, path, place }: Placeholder, declared: string[]): string | undefined {
  if (place === 'key') return 'An input can be a value, and not the name of a field.';
  if (!declared.includes(input))
    return `There is no input "${input.slice(0, 80)}". ${suggest(input, declared)}`.trim();
  return isWithin(formatPath(path), 'spec.template.content')
    ? 'Here its value could be read as an expression. Pass it in template.parameters.'
    : undefined;
}

/** An input that has no default gets a stand-in. */
export function usualInputsOf(offering: Offering): Inputs {
  const standIn = ({ type, enum: choices, minimum = 1 }: OfferingInput): Json =>
    choices?.[0] ??
    { string: 'example', integer: minimum, number: minimum, boolean: false, array: [], object: {} }[type];
  const standIns = Object.entries(offering.inputs).map(([name, input]) => [name, standIn(input)] as const);
  return { ...Object.fromEntries(standIns), ...defaultsOf(offering) };
}

/** Answers nothing if only a stand-in is at fault. */
export function usualSpecOf(offering: Offering, name: string): DeploymentSpec | undefined {
  const inputs = usualInputsOf(offering);
  declaredSizeOf(offering, inputs);
  try {
    return specWith(offering, name, inputs);
  } catch (error) {
    refuseUnlessStandIn(error, offering);
    return undefined;
  }
}

/** Puts what is wrong with the usual spec on the offering's own fields. */
export function refuseUnlessStandIn(error: unknown, { spec, inputs }: Offering): void {
  if (!(error instanceof Refusal)) throw error;
  const standIns = placeholdersIn(spec).filter(({ input }) => inputs[input]?.default === undefined);
  const errors = (error.problem.errors ?? [{ path: '', message: error.message }])
    .filter(
      ({ path }) =>
        !standIns.some(
          (each) =>
            isWithin(path, formatPath(each.path)) || (path !== '' && isWithin(formatPath(each.path), path)),
        ),
    )
    .map(({ path, message }) => ({ path: path ? `spec.${path}` : 'spec', message }));
  if (errors.length > 0) throw invalidFields(errors);
}
