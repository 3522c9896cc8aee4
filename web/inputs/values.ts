// Between the inputs of a catalog item, a template or an offering, and what is typed for them.
import type { InputSummary } from '../../client/index.ts';
import { valueText } from '../../client/wording.ts';
import type { Inputs } from '../../model/fields.ts';
import { secretKey } from '../ui/drafts.tsx';
import type { Values } from '../ui/form.tsx';
import { countKey, rowsIn } from '../ui/rows.tsx';
import { labelOf } from '../words/places.ts';

type Value = Inputs[string];

export const titleOfInput = ({ title, name }: InputSummary) => title ?? labelOf(name);
export const keyOf = ({ secure }: InputSummary, path: string) => (secure ? secretKey(path) : path);
export const kindKey = (path: string) => `${path} kind`;
export const isNumber = ({ type }: InputSummary) => type === 'integer' || type === 'number';

export const choicesOf = ({ type, choices }: InputSummary) =>
  (choices as Value[] | undefined) ?? (type === 'boolean' ? [true, false] : undefined);

/** The type of a part whose type nothing declares, and which the person therefore chooses. */
export const UNDECLARED = 'undeclared';

export const entryOf = ({ secure }: InputSummary): InputSummary => ({
  name: 'value',
  type: UNDECLARED,
  required: false,
  secure,
});

export function itemOf(list: InputSummary): InputSummary {
  const { itemType = 'any', fields } = list;
  if (fields) return { ...entryOf(list), type: 'object', fields };
  return itemType === 'any' ? entryOf(list) : { ...entryOf(list), type: itemType, required: true };
}

/** The parts of something secret are secret. */
export const fieldsOf = ({ fields, secure }: InputSummary) =>
  fields?.map((field) => ({ ...field, secure: secure || field.secure }));

export const asChosen = (input: InputSummary, path: string, values: Values): InputSummary =>
  input.type === UNDECLARED ? { ...input, type: values[kindKey(path)] ?? 'string', required: true } : input;

/** Nothing, for an input that is left blank. */
export function valueIn(declared: InputSummary, path: string, values: Values): Value | undefined {
  const input = asChosen(declared, path, values);
  const typed = values[keyOf(input, path)];
  const [choices, fields] = [choicesOf(input), fieldsOf(input)];
  if (choices) return choices.find((choice) => valueText(choice) === typed);
  if (input.type !== 'array' && input.type !== 'object')
    return typed ? (isNumber(input) ? Number(typed) : typed) : undefined;

  const rows = rowsIn(values, path);
  const part = (shape: InputSummary, at: string) =>
    valueIn(shape, at, values) ?? (asChosen(shape, at, values).type === 'array' ? [] : {});
  if (input.type === 'array') return rows.length > 0 ? rows.map((at) => part(itemOf(input), at)) : undefined;
  const object = fields
    ? inputsIn(path, fields, values)
    : Object.fromEntries(
        rows.map((at) => [values[`${at}.name`]?.trim() ?? '', part(entryOf(input), `${at}.value`)]),
      );
  return Object.keys(object).length > 0 ? object : undefined;
}

export function inputsIn(root: string, inputs: InputSummary[], values: Values): Inputs {
  return Object.fromEntries(
    inputs.flatMap((input) => {
      const value = valueIn(input, `${root}.${input.name}`, values);
      return value === undefined ? [] : [[input.name, value]];
    }),
  );
}

/** The other way: what would be typed for this value. */
export function typedFor(declared: InputSummary, path: string, value: Value | undefined): Values {
  if (value === undefined || value === null) return {};
  const kind =
    declared.type === UNDECLARED ? { [kindKey(path)]: Array.isArray(value) ? 'array' : typeof value } : {};
  const input = asChosen(declared, path, kind);
  if (typeof value !== 'object' || choicesOf(input) || (input.type !== 'array' && input.type !== 'object'))
    return { ...kind, [keyOf(input, path)]: valueText(value) };
  const parts = Array.isArray(value)
    ? value.map((item, index) => typedFor(itemOf(input), `${path}[${index}]`, item))
    : (fieldsOf(input)?.map((field) => typedFor(field, `${path}.${field.name}`, value[field.name])) ??
      Object.entries(value).map(([name, entry], index) => ({
        [`${path}[${index}].name`]: name,
        ...typedFor(entryOf(input), `${path}[${index}].value`, entry),
      })));
  return Object.assign({ ...kind, [countKey(path)]: String(parts.length) }, ...parts) as Values;
}

/** A value as a person would write it. */
export function inputText(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (typeof value !== 'object' || value === null) return valueText(value);
  return Array.isArray(value)
    ? value.map(inputText).join('; ')
    : Object.entries(value)
        .map(([name, part]) => `${name}: ${inputText(part)}`)
        .join(', ');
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
