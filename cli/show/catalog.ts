import { valueText } from '../../client/wording.ts';
import type { CatalogEntry, InputSummary } from '../../model/api.ts';
import { type Colors, plain } from '../terminal.ts';
import { type Listing, paragraphs, table } from './format.ts';

export function catalogList(entries: CatalogEntry[]): Listing {
  const brief = ({ name, type, required }: InputSummary) =>
    `${name} (${type}${required ? ', required' : ''})`;
  const rows = entries.map(({ kind, name, description, inputs = [] }) => [
    kind,
    name,
    description,
    inputs.map(brief).join(', '),
  ]);
  return {
    headings: ['kind', 'name', 'description', 'inputs'],
    rows,
    none: 'The platform offers nothing in this placement.',
  };
}

export function catalogInputs(colors: Colors, entries: CatalogEntry[]): string {
  const parts = entries.map(({ kind, name, description, inputs = [] }) => {
    const rows = inputs.map((input) => [
      input.name,
      input.type,
      [input.required && 'required', input.secure && 'secure'].filter(Boolean).join(', '),
      input.default === undefined ? '' : valueText(input.default),
      input.choices?.map(valueText).join(', '),
      input.title,
    ]);
    const heading = colors.bold(plain(`${name} (${kind})${description ? `: ${description}` : ''}`));
    return rows.length > 0
      ? `${heading}\n${table(colors, ['input', 'type', 'note', 'default', 'choices', 'title'], rows)}`
      : heading;
  });
  return paragraphs(...parts);
}
