import { Minus, Plus } from 'lucide-react';
import type { CatalogEntry } from '../../../client/index.ts';
import { manifestOf } from '../../../functions/platforms/manifests.ts';
import { machineFields } from '../../actions/machine-fields.ts';
import { Button } from '../../ui/button.tsx';
import { Field, type FieldSpec } from '../../ui/field.tsx';
import type { Bind, Values } from '../../ui/form.tsx';
import { fieldFor, parametersOf } from './inputs.ts';
import { machinePaths, type Source } from './sources.ts';

interface Props {
  source: Source;
  platform: string;
  catalog: CatalogEntry[];
  values: Values;
  bind: Bind;
}

export function SourceFields({ source: { kind, entry }, platform, catalog, values, bind }: Props) {
  const grid = (fields: FieldSpec[]) => (
    <div className="fields">
      {fields.map((field) => (
        <Field key={field.path} {...field} {...bind(field.path)} />
      ))}
    </div>
  );

  if (kind === 'template')
    return (
      <>
        <Field
          label="Template"
          kind="lines"
          hint="Paste its JSON. Its parameters then appear below."
          isRequired
          {...bind('template.content')}
        />
        {grid(
          parametersOf(values['template.content']).map((input) => fieldFor('template.parameters', input)),
        )}
      </>
    );
  if (kind !== 'images') {
    const version = manifestOf(platform)?.hasCatalogVersions
      ? [{ path: `${kind}.version`, label: 'Version', placeholder: 'The latest' }]
      : [];
    return grid([...version, ...(entry?.inputs ?? []).map((input) => fieldFor(`${kind}.inputs`, input))]);
  }

  const paths = machinePaths(values);
  const recount = (by: number) => bind('machineCount').onChange(String(paths.length + by));
  return (
    <>
      {paths.map((at, index) => (
        <fieldset key={at} className="framed">
          <legend>Machine {index + 1}</legend>
          {grid(machineFields(at, catalog))}
        </fieldset>
      ))}
      <div className="buttons">
        <Button icon={Plus} onClick={() => recount(1)}>
          Add machine
        </Button>
        <Button icon={Minus} disabled={paths.length === 1} onClick={() => recount(-1)}>
          Remove the last
        </Button>
      </div>
    </>
  );
}
