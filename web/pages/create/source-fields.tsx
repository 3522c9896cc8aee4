import type { CatalogEntry } from '../../../client/index.ts';
import { manifestOf } from '../../../functions/platforms/manifests.ts';
import { MachineRows } from '../../actions/machine-fields.tsx';
import { InputFields } from '../../inputs/fields.tsx';
import { Field } from '../../ui/field.tsx';
import type { Typing } from '../../ui/form.tsx';
import { inputsOf, type Source } from './sources.ts';

interface Props {
  source: Source;
  platform: string;
  catalog: CatalogEntry[];
  form: Typing;
}

export function SourceFields({ source, platform, catalog, form }: Props) {
  const { kind } = source;
  if (kind === 'images') return <MachineRows form={form} catalog={catalog} />;
  return (
    <>
      {kind === 'template' ? (
        <Field
          label="Template"
          kind="lines"
          hint="Paste its JSON. Its parameters then appear below."
          isRequired
          {...form.bind('template.content')}
        />
      ) : (
        manifestOf(platform)?.hasCatalogVersions && (
          <div className="fields">
            <Field label="Version" placeholder="The latest" {...form.bind(`${kind}.version`)} />
          </div>
        )
      )}
      <InputFields form={form} {...inputsOf(source, form.values)} />
    </>
  );
}
