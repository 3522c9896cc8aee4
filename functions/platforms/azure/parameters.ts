// Checks a spec's parameters against what its template declares. No message repeats a value.
import * as z from 'zod';
import { type Inputs, readSwitch } from '../../../model/fields.ts';
import { type FieldError, invalidFields } from '../../../model/problem.ts';
import type { TemplateSpec } from '../../../model/template.ts';
import { kindOf } from '../../../model/validate.ts';
import { listOf, suggest } from '../../../model/wording.ts';
import { parseJson } from '../http.ts';
import { type Declaration, isObject, parametersOf, secureTextsIn, textsIn } from './template.ts';

type Value = Inputs[string];

/** A shorter value would match ordinary words in a message. */
const SHORTEST_MASKED = 4;

const VaultReference = z.strictObject({
  reference: z.looseObject({ keyVault: z.unknown(), secretName: z.string() }),
});

const fromText = (value: Value) =>
  typeof value === 'string' ? (parseJson(value) as Value | undefined) : value;
const only = (value: unknown, fits: (value: unknown) => boolean) =>
  fits(value) ? (value as Value) : undefined;

/** Each takes the unambiguous ways of writing its type, since YAML and `${env:…}` decide types by themselves. */
const conversions: Record<string, { wanted: string; convert: (value: Value) => Value | undefined }> = {
  string: {
    wanted: 'text',
    // YAML reads 1.10 as 1.1, so a fraction has to be in quotes.
    convert: (value) =>
      Number.isSafeInteger(value) || typeof value === 'boolean'
        ? JSON.stringify(value)
        : only(value, (it) => typeof it === 'string'),
  },
  int: { wanted: 'a whole number', convert: (value) => only(fromText(value), Number.isSafeInteger) },
  bool: {
    wanted: 'true or false',
    convert: (value) => only(readSwitch(value), (it) => typeof it === 'boolean'),
  },
  array: { wanted: 'a list', convert: (value) => only(fromText(value), Array.isArray) },
  object: { wanted: 'a set of fields', convert: (value) => only(fromText(value), isObject) },
};

export interface TypedParameters {
  /** As Azure takes them. */
  parameters: Record<string, Value>;
  secrets: Record<string, string>;
  masked: Record<string, string>;
}

export function typeParameters({ content, parameters: given = {} }: TemplateSpec): TypedParameters {
  const declared = parametersOf(content);
  const typed: TypedParameters = { parameters: {}, secrets: {}, masked: {} };
  const errors: FieldError[] = [];
  const seen = new Set<string>();

  for (const [key, value] of Object.entries(given)) {
    const path = `template.parameters.${key}`;
    const match = declared.find(([name]) => name.toLowerCase() === key.toLowerCase());
    const message = !match
      ? `The template has no such parameter. ${suggest(
          key,
          declared.map(([name]) => name),
        )}`
      : seen.has(match[0])
        ? 'The parameter is given twice.'
        : take(typed, content, path, ...match, value);
    if (match) seen.add(match[0]);
    if (message) errors.push({ path, message });
  }
  for (const [name, declaration] of declared) {
    if (seen.has(name) || declaration.defaultvalue !== undefined || declaration.nullable) continue;
    const wanted = conversionFor(declaration)?.wanted ?? 'a value';
    errors.push({ path: `template.parameters.${name}`, message: `Required: ${wanted}.` });
  }
  if (errors.length > 0) throw invalidFields(errors);
  return typed;
}

function conversionFor({ type = '' }: Declaration) {
  const plain = type.replace(/^secure/, '');
  return Object.hasOwn(conversions, plain) ? conversions[plain] : undefined;
}

/** Adds a value to `typed`, or says what is wrong with it. A type that is not known here is left to Azure. */
function take(
  typed: TypedParameters,
  content: Inputs,
  path: string,
  name: string,
  declaration: Declaration,
  given: Value,
): string | undefined {
  if (VaultReference.safeParse(given).success) {
    typed.parameters[name] = given;
    return undefined;
  }
  const { nullable, allowedvalues } = declaration;
  const conversion = given === null && nullable ? undefined : conversionFor(declaration);
  const value = conversion ? conversion.convert(given) : given;
  if (value === undefined) return `Must be ${conversion?.wanted ?? ''}, but is ${kindOf(given)}.`;

  const spelled = (it: unknown) => (typeof it === 'string' ? it : JSON.stringify(it));
  const isAllowed = (it: unknown) => spelled(it).toLowerCase() === spelled(value).toLowerCase();
  if (allowedvalues && typeof value !== 'object' && !allowedvalues.some(isAllowed))
    return `Must be one of ${listOf(allowedvalues.map(spelled))}.`;
  const { minvalue = -Infinity, maxvalue = Infinity } = declaration;
  if (typeof value === 'number' && value < minvalue) return `Must be at least ${minvalue}.`;
  if (typeof value === 'number' && value > maxvalue) return `Must be at most ${maxvalue}.`;

  typed.parameters[name] = { value };
  const secure = new Set(secureTextsIn(content, value, declaration));
  textsIn(value).forEach((text, index) => {
    const nth = index > 0 ? `[${index}]` : '';
    if (secure.has(text)) typed.secrets[path + nth] = text;
    else if (text.length >= SHORTEST_MASKED && !allowedvalues) typed.masked[`parameter ${name}${nth}`] = text;
  });
  return undefined;
}
