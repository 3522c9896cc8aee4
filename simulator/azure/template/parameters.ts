import { isDeepStrictEqual } from 'node:util';
import {
  asText,
  at,
  type Fields,
  fieldsAt,
  isFields,
  type Json,
  listAt,
  mapFields,
  same,
  textAt,
} from '../json.ts';
import { invalidTemplate } from '../refusal.ts';
import type { Context, Scope } from './scope.ts';

const MOST_PARAMETERS = 256;

/** Azure converts nothing: "2" is no int. */
const fitsType: Record<string, (value: Json) => boolean> = {
  string: (value) => typeof value === 'string',
  int: Number.isInteger,
  bool: (value) => typeof value === 'boolean',
  array: Array.isArray,
  object: isFields,
};

/** The values that a request gives, once they are found to fit the template. */
export function checkedParameters(template: Fields, given: Fields): Fields {
  const declared = fieldsAt(template, 'parameters');
  if (Object.keys(declared).length > MOST_PARAMETERS)
    throw invalidTemplate(`A template may have at most ${MOST_PARAMETERS} parameters.`);
  const stray = Object.keys(given).find((name) => at(declared, name) === undefined);
  if (stray)
    throw invalidTemplate(`The template parameter '${stray}' is not present in the original template.`);

  return mapFields(declared, (written, name) => {
    const declaration = withNamedType(template, written);
    const type = textAt(declaration, 'type');
    const fits = fitsType[type.toLowerCase().replace(/^secure/, '')];
    if (!fits) throw invalidTemplate(`The type '${type}' of the template parameter '${name}' is not valid.`);
    // Null is as good as nothing, which is how Bicep lets a module's default apply.
    const value = at(given, name, 'reference')
      ? 'from-the-key-vault'
      : (at(given, name, 'value') ?? undefined);
    const isUnset = (value ?? at(declaration, 'defaultValue') ?? null) === null;
    if (isUnset && at(declaration, 'nullable') === true) return null;
    if (value !== undefined) checkValue(name, declaration, value, fits);
    else if (at(declaration, 'defaultValue') === undefined)
      throw invalidTemplate(`The value for the template parameter '${name}' is not provided.`);
    return value;
  });
}

/** A declaration takes what it does not say itself from the definition that it refers to. */
function withNamedType(template: Fields, declaration: Json): Fields {
  const { $ref: reference, ...own } = fieldsAt(declaration);
  if (typeof reference !== 'string') return own;
  const definition = at(template, ...reference.split('/').slice(1));
  if (!definition) throw invalidTemplate(`The type reference '${reference}' cannot be resolved.`);
  return { ...withNamedType(template, definition), ...own };
}

function checkValue(name: string, declaration: Json, value: Json, fits: (value: Json) => boolean): void {
  const refuse = (why: string) =>
    invalidTemplate(
      `The provided value '${asText(value)}' for the template parameter '${name}' is not valid. ${why}`,
    );
  if (!fits(value)) throw refuse(`Expected a value of type '${textAt(declaration, 'type')}'.`);

  const allowed = listAt(declaration, 'allowedValues');
  const isAllowed = (item: Json) =>
    allowed.some((each) => isDeepStrictEqual(each, item) || same(asText(each), asText(item)));
  if (allowed.length > 0 && !(Array.isArray(value) ? value : [value]).every(isAllowed))
    throw refuse('The parameter value is not part of the allowed value(s).');

  const [measure, size] =
    typeof value === 'number'
      ? ['Value', value]
      : ['Length', Array.isArray(value) ? value.length : asText(value).length];
  const [least, most] = [at(declaration, `min${measure}`), at(declaration, `max${measure}`)];
  if (typeof least === 'number' && size < least)
    throw refuse(`Its ${measure.toLowerCase()} must be at least ${least}.`);
  if (typeof most === 'number' && size > most)
    throw refuse(`Its ${measure.toLowerCase()} must be at most ${most}.`);
}

/** Parameters or outputs, as the history shows them. */
export function forHistory(
  template: Fields,
  section: 'parameters' | 'outputs',
  valueOf: (name: string, declaration: Json) => Json | undefined,
): Fields {
  return mapFields(fieldsAt(template, section), (declaration, name) => {
    const type = textAt(withNamedType(template, declaration), 'type');
    if (/^secure/i.test(type)) return { type };
    const value = valueOf(name, declaration);
    return value === undefined ? undefined : { type, value };
  });
}

/** An output can have a condition, and a loop in place of its value. */
export function valueOfOutput(scope: Scope, output: Json, context: Context): Json | undefined {
  if (scope.evaluate(at(output, 'condition') ?? true, context) === false) return undefined;
  const loop = at(output, 'copy');
  if (!loop) return scope.evaluate(at(output, 'value') ?? null, context);
  return scope
    .indexesOf(loop, context)
    .map((index) => scope.evaluate(at(loop, 'input') ?? null, { ...context, loops: { '': index } }));
}
