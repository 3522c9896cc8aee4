// A form's fields from what a catalog item, a blueprint or a template says that it takes.
import * as z from 'zod';
import type { InputSummary } from '../../../client/index.ts';
import { valueText } from '../../../client/wording.ts';
import type { Inputs } from '../../../model/fields.ts';
import { parseTemplateJson } from '../../../model/template-json.ts';
import type { FieldSpec } from '../../ui/field.tsx';
import type { Values } from '../../ui/form.tsx';
import { jsonIn } from '../../ui/typed.ts';

const choicesOf = ({ type, choices }: InputSummary) =>
  choices ?? (type === 'boolean' ? [true, false] : undefined);
const isJson = ({ type }: InputSummary) => type === 'array' || type === 'object';
const isNumber = ({ type }: InputSummary) => type === 'integer' || type === 'number';

/** A default is shown and not filled in, so that it stays the platform's to apply. */
export function fieldFor(root: string, input: InputSummary): FieldSpec {
  const { name, title, required, secure } = input;
  const usual = input.default === undefined ? undefined : valueText(input.default);
  const choices = choicesOf(input)?.map(valueText);
  const blank = usual === undefined ? 'Choose…' : `Default (${usual})`;
  return {
    path: `${root}.${name}`,
    label: title ?? name,
    kind: secure ? 'password' : isJson(input) ? 'lines' : isNumber(input) ? 'number' : 'text',
    options: choices && [{ value: '', text: blank }, ...choices],
    placeholder: usual,
    hint: [required && 'Required.', isJson(input) && `A JSON ${input.type}.`].filter(Boolean).join(' '),
    isRequired: required,
  };
}

function valueOf(input: InputSummary, typed: string, path: string): Inputs[string] {
  const chosen = choicesOf(input)?.find((choice) => valueText(choice) === typed);
  if (chosen !== undefined) return chosen as Inputs[string];
  return isJson(input) ? jsonIn(typed, path) : isNumber(input) ? Number(typed) : typed;
}

export function inputsIn(root: string, inputs: InputSummary[], values: Values): Inputs {
  return Object.fromEntries(
    inputs.flatMap((input) => {
      const path = `${root}.${input.name}`;
      const typed = values[path];
      return typed ? [[input.name, valueOf(input, typed, path)]] : [];
    }),
  );
}

/** A platform that nests inputs lists a component's inputs as `Server.cpu`, and takes them under the component's name. */
export function nested(inputs: Inputs): Inputs {
  const result: Inputs = {};
  for (const [name, value] of Object.entries(inputs)) {
    const [, component, setting] = /^([^.]+)\.(.+)$/.exec(name) ?? [];
    if (component && setting)
      result[component] = { ...(result[component] as Inputs | undefined), [setting]: value };
    else result[name] = value;
  }
  return result;
}

const Template = z.object({
  parameters: z.record(
    z.string(),
    z.object({
      type: z.string().default('string'),
      defaultValue: z.unknown().optional(),
      allowedValues: z.array(z.unknown()).optional(),
    }),
  ),
});
const typesOfArm = new Map(
  Object.entries({
    int: 'integer',
    bool: 'boolean',
    array: 'array',
    object: 'object',
    secureobject: 'object',
  }),
);

/** None, while the text is not yet a template. */
export function parametersOf(templateText = ''): InputSummary[] {
  const { parameters = {} } = Template.safeParse(parseTemplateJson(templateText).value).data ?? {};
  return Object.entries(parameters).map(([name, parameter]) => {
    const type = parameter.type.toLowerCase();
    return {
      name,
      type: typesOfArm.get(type) ?? 'string',
      required: parameter.defaultValue === undefined,
      secure: type.startsWith('secure'),
      default: parameter.defaultValue,
      choices: type === 'array' ? undefined : parameter.allowedValues,
    };
  });
}
