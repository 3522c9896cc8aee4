// vRA 7 publishes no JSON schema. A template's `data` says which inputs there are, and its defaults give their types.
import * as z from 'zod';
import type { InputSummary } from '../../../model/api.ts';
import { Inputs } from '../../../model/fields.ts';
import { invalidFields } from '../../../model/problem.ts';
import { formatPath } from '../../../model/validate.ts';
import { capitalised } from '../../../model/wording.ts';
import { type InputSchema, summariseInputs, type TypedInputs, typeInputs } from '../../rules/input-schema.ts';

export const LEASE_END = 'provider-ExpirationDate';

const Component = z.object({ classId: z.literal('Blueprint.Component.Declaration'), data: Inputs });

/** A template does not say which properties are encrypted, so their names have to. */
const soundsSecure =
  /pass(word|wd|phrase|code)|(?<!by)pass$|pwd|pw$|secret|token|credential|connection.?string|(api|private|access|licen[sc]e|activation|product|encryption|shared).?key/i;

const declared = new Map<string, InputSchema>([
  ['_cluster', { type: 'integer', minimum: 1 }],
  ['_leaseDays', { type: 'integer', minimum: 1 }],
]);

/** A template has only the names. */
const titles = new Map([
  ['_cluster', 'Number of machines'],
  ['_leaseDays', 'vRA’s own lease (days)'],
  ['_archiveDays', 'Archived for (days)'],
  [LEASE_END, 'End of vRA’s own lease'],
  ['cpu', 'CPUs'],
  ['memory', 'Memory (MB)'],
  ['machine_prefix', 'Prefix of machine names'],
]);

/** These are in templates, and setting them would not do what it seems to. */
const notInputs = new Map([
  ['_number_of_instances', 'One spec makes one deployment. For more machines, set a component’s _cluster.'],
  ['_hasChildren', 'The blueprint decides this.'],
  ['storage', 'This is only the sum of the disks. Use the disks under machines, or grow-disk.'],
]);

/** The settings of each of a blueprint's components, by its name. */
export function componentsIn(data: Inputs): Map<string, Inputs> {
  return new Map(
    Object.entries(data).flatMap(([name, value]) => {
      const component = Component.safeParse(value).data;
      return component ? [[name, component.data] as const] : [];
    }),
  );
}

function schemaOf(data: Inputs): InputSchema {
  const components = componentsIn(data);
  function inputFor(name: string, value: unknown): InputSchema {
    const settings = components.get(name);
    if (settings) return schemaOf(settings);
    // Its default is the present moment, which would end the lease.
    if (name === LEASE_END) return { type: 'string' };
    const type = Array.isArray(value) ? 'array' : typeof value;
    return {
      writeOnly: soundsSecure.test(name),
      ...(value !== null && { type, default: value }),
      ...declared.get(name),
    };
  }
  const inputs = Object.entries(data).filter(([name]) => !notInputs.has(name));
  return {
    type: 'object',
    properties: Object.fromEntries(inputs.map(([name, value]) => [name, inputFor(name, value)])),
    required: LEASE_END in data ? [LEASE_END] : [],
  };
}

/** Refuses what the template lacks, which vRA could drop without a word. */
export function checkInputs(data: Inputs, given: Inputs, root: string[]): TypedInputs {
  const paths = Object.entries(given).flatMap(([name, value]) => [
    [name],
    ...Object.keys(Inputs.safeParse(value).data ?? {}).map((setting) => [name, setting]),
  ]);
  const errors = paths.flatMap((path) => {
    const message = notInputs.get(path.at(-1) ?? '');
    return message ? [{ path: formatPath([...root, ...path]), message }] : [];
  });
  if (errors.length > 0) throw invalidFields(errors);
  const advice =
    root[0] === 'catalog'
      ? 'A custom property that the item does not define goes in properties, under machines.'
      : undefined;
  return typeInputs(schemaOf(data), given, root, advice);
}

/** Inputs for a component nest under its name, and go into its own `data`. */
export function withInputs(data: Inputs, inputs: Inputs): Inputs {
  const components = componentsIn(data);
  const filled = Object.entries(inputs).map(([name, value]) => {
    const settings = components.get(name);
    const component = settings && { ...(data[name] as Inputs), data: { ...settings, ...(value as Inputs) } };
    return [name, component ?? value] as const;
  });
  return { ...data, ...Object.fromEntries(filled) };
}

export function describeInputs(data: Inputs, component?: string): InputSummary[] {
  const components = componentsIn(data);
  return summariseInputs(schemaOf(data)).flatMap((input) => {
    const { name } = input;
    const settings = components.get(name);
    if (settings) return describeInputs(settings, name);
    const title = titles.get(name) ?? capitalised(name.replaceAll('_', ' ').trim());
    return {
      ...input,
      ...(component ? { name: `${component}.${name}`, title: `${component}: ${title}` } : { title }),
      fixed: name !== '_cluster',
    };
  });
}

/** For when there is no template to read yet. */
export function secretsIn(inputs: Inputs): Record<string, string> {
  return Object.fromEntries(
    Object.entries(inputs).flatMap(([name, value]) =>
      typeof value === 'string' && soundsSecure.test(name) ? [[`inputs.${name}`, value]] : [],
    ),
  );
}
