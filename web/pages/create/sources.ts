// What a deployment can be made from on an endpoint, and the part of a spec that each makes.
import type { CatalogEntry, DeploymentSpec } from '../../../client/index.ts';
import { manifestOf } from '../../../functions/platforms/manifests.ts';
import { machinesIn } from '../../actions/machine-fields.tsx';
import { inputsIn, inputText, nested, titleOfInput, valueIn } from '../../inputs/values.ts';
import type { Values } from '../../ui/form.tsx';
import { objectIn, textIn } from '../../ui/typed.ts';
import { parametersOf } from './template-parameters.ts';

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

export function inputsOf({ kind, entry }: Source, values: Values) {
  return kind === 'template'
    ? { path: 'template.parameters', inputs: parametersOf(values['template.content']) }
    : { path: `${kind}.inputs`, inputs: entry?.inputs ?? [] };
}

export function sourceIn(source: Source, platform: string, values: Values): Partial<DeploymentSpec> {
  const { kind, entry } = source;
  if (kind === 'images') return { machines: machinesIn(values) };
  const { path, inputs } = inputsOf(source, values);
  const typed = inputsIn(path, inputs, values);
  if (kind === 'template')
    return {
      template: { content: objectIn(values['template.content'], 'template.content'), parameters: typed },
    };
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
export function inputsToShow(source: Source, values: Values): Record<string, string | undefined> {
  const { path, inputs } = inputsOf(source, values);
  return Object.fromEntries(
    inputs.map((input) => {
      const value = valueIn(input, `${path}.${input.name}`, values);
      return [
        titleOfInput(input),
        value === undefined ? undefined : input.secure ? 'Set, and not shown' : inputText(value),
      ];
    }),
  );
}
