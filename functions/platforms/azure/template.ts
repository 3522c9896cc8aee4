// Reads what a template declares. Azure ignores the case of its keys.
import * as z from 'zod';
import type { Inputs } from '../../../model/fields.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import { types } from './ids.ts';

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function caseless<Schema extends z.ZodType>(schema: Schema) {
  const lowered = (value: object) =>
    Object.fromEntries(Object.entries(value).map(([key, inner]) => [key.toLowerCase(), inner]));
  return z.preprocess((value) => (isObject(value) ? lowered(value) : value), schema);
}

/** A parameter's type, or a part of one. The parts are read when they are needed, since a type can contain itself. */
const Declaration = caseless(
  z.object({
    $ref: z.string().optional(),
    type: z.string().toLowerCase().optional(),
    defaultvalue: z.unknown().optional(),
    nullable: z.boolean().optional(),
    allowedvalues: z.array(z.unknown()).optional(),
    minvalue: z.number().optional().catch(undefined),
    maxvalue: z.number().optional().catch(undefined),
    properties: z.record(z.string(), z.unknown()).optional(),
    additionalproperties: z.unknown().optional(),
    items: z.unknown().optional(),
    prefixitems: z.array(z.unknown()).optional(),
    discriminator: caseless(z.object({ mapping: z.record(z.string(), z.unknown()) })).optional(),
  }),
);
export type Declaration = z.infer<typeof Declaration>;

/** With `languageVersion` 2.0 the resources have symbolic names. */
const Resources = z.union([
  z.array(z.unknown()),
  z.record(z.string(), z.unknown()).transform((named) => Object.values(named)),
]);

const Template = caseless(
  z.object({ parameters: z.record(z.string(), Declaration).default({}), resources: Resources }),
);

function read(content: Inputs): z.infer<typeof Template> {
  const { data } = Template.safeParse(content);
  if (data) return data;
  const message =
    'This is not an ARM template, which has a list of resources and declares each parameter with a type.';
  throw invalidInput({ path: 'template', message });
}

export function parametersOf(content: Inputs): [name: string, declaration: Declaration][] {
  return Object.entries(read(content).parameters).map(([name, declared]) => [
    name,
    resolved(content, declared),
  ]);
}

/** Follows `$ref` to a named type. One that leads nowhere is left for Azure to refuse. */
function resolved(content: Inputs, written: unknown, followed: string[] = []): Declaration {
  const { $ref, ...own } = Declaration.safeParse(written).data ?? {};
  if ($ref === undefined || followed.includes($ref)) return own;
  const definition = $ref.split('/').slice(1).reduce(fieldOf, content);
  return { ...resolved(content, definition, [...followed, $ref]), ...own };
}

function fieldOf(value: unknown, name: string): unknown {
  return Object.entries(value ?? {}).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
}

export function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** The texts in a value that its type marks as secure, at any depth. */
export function secureTextsIn(content: Inputs, value: unknown, declaration: Declaration): string[] {
  const { type, properties, additionalproperties, items, prefixitems, discriminator } = declaration;
  if (type?.startsWith('secure')) return textsIn(value);
  if (typeof value !== 'object' || value === null) return [];
  const within = (part: unknown, written: unknown) =>
    secureTextsIn(content, part, resolved(content, written));
  return [
    ...Object.entries(value).flatMap(([key, part]) =>
      within(part, fieldOf(properties ?? prefixitems, key) ?? additionalproperties ?? items),
    ),
    // What is secure in any variant is taken to be so.
    ...Object.values(discriminator?.mapping ?? {}).flatMap((variant) => within(value, variant)),
  ];
}

const Resource = caseless(
  z.object({
    type: z.string().toLowerCase(),
    name: z.string().default(''),
    condition: z.unknown().optional(),
    resources: Resources.default([]),
    properties: caseless(
      z.object({ templatelink: z.unknown().optional(), template: z.unknown().optional() }),
    ).catch({}),
  }),
);

/** The names of the nested deployments, at any depth, whose template is somewhere else. */
function linksAmong(resources: unknown[]): string[] {
  return resources.flatMap((written) => {
    const { data } = Resource.safeParse(written);
    if (!data || data.condition === false) return [];
    const { templatelink, template } = data.type === types.deployment ? data.properties : {};
    return templatelink
      ? data.name
      : linksAmong([...data.resources, ...(Template.safeParse(template).data?.resources ?? [])]);
  });
}

/** A what-if does not look behind a link, so nothing would show what such a template overwrites or makes. */
export function checkHasNoLinks(content: Inputs): void {
  const [name] = linksAmong(read(content).resources);
  if (name === undefined) return;
  throw new Refusal(
    'unsupported',
    `The nested deployment "${name.slice(0, 200)}" links to a template or a template spec, and Azure cannot say beforehand what ` +
      'that makes. Put its template inline, as Bicep does with a module.',
  );
}
