// What a deployment can be made from on an endpoint, and the part of a spec that each makes.
import type { CatalogEntry, DeploymentSpec } from '../../../client/index.ts';
import { manifestOf } from '../../../functions/platforms/manifests.ts';
import { machineIn } from '../../actions/machine-fields.ts';
import type { Values } from '../../ui/form.tsx';
import { objectIn, textIn } from '../../ui/typed.ts';
import { inputsIn, nested, parametersOf } from './inputs.ts';

export interface Source {
  value: string;
  text: string;
  kind: 'catalog' | 'blueprint' | 'images' | 'template';
  entry?: CatalogEntry;
}

export function sourcesOn(platform: string, catalog: CatalogEntry[]): Source[] {
  const template = manifestOf(platform)?.takesTemplates;
  if (template) return [{ value: 'template', text: template, kind: 'template' }];
  const listed = catalog.flatMap((entry): Source[] => {
    const { kind, name } = entry;
    if (kind !== 'catalog' && kind !== 'blueprint') return [];
    return [
      { value: `${kind}:${name}`, text: kind === 'catalog' ? name : `${name} (blueprint)`, kind, entry },
    ];
  });
  const hasImages = catalog.some(({ kind }) => kind === 'image');
  return [
    ...(hasImages ? [{ value: 'images', text: 'Machines from images', kind: 'images' as const }] : []),
    ...new Map(listed.map((source) => [source.value, source])).values(),
  ];
}

export const machinePaths = (values: Values) =>
  Array.from({ length: Number(values.machineCount) }, (_, index) => `machines[${index}]`);

export function sourceIn({ kind, entry }: Source, platform: string, values: Values): Partial<DeploymentSpec> {
  if (kind === 'images') return { machines: machinePaths(values).map((at) => machineIn(at, values)) };
  if (kind === 'template') {
    const text = values['template.content'];
    return {
      template: {
        content: objectIn(text, 'template.content'),
        parameters: inputsIn('template.parameters', parametersOf(text), values),
      },
    };
  }
  const typed = inputsIn(`${kind}.inputs`, entry?.inputs ?? [], values);
  const [name, settings] = [
    entry?.name ?? '',
    {
      version: textIn(values[`${kind}.version`]),
      inputs: manifestOf(platform)?.nestsInputs ? nested(typed) : typed,
    },
  ];
  return kind === 'catalog' ? { catalog: { item: name, ...settings } } : { blueprint: { name, ...settings } };
}

/** What was typed for the source's inputs, by the titles that the form gave them. */
export function inputsToShow({ kind, entry }: Source, values: Values): Record<string, string | undefined> {
  const [root, inputs] =
    kind === 'template'
      ? ['template.parameters', parametersOf(values['template.content'])]
      : [`${kind}.inputs`, entry?.inputs ?? []];
  return Object.fromEntries(
    inputs.map(({ name, title, secure }) => {
      const typed = values[`${root}.${name}`];
      return [title ?? name, typed && secure ? 'Set, and not shown' : typed];
    }),
  );
}
