// What `tenure import` reads: a Terraform state, a spreadsheet, or the list that a preview or `tenure discover` printed.
import { statSync } from 'node:fs';
import * as z from 'zod';
import { Management } from '../model/drift.ts';
import { Label, Name, Tags, Text } from '../model/fields.ts';
import { Facts, ImportOutcome, PlatformId } from '../model/import.ts';
import { LeaseGrant } from '../model/lease.ts';
import { Refusal } from '../model/problem.ts';
import { validate } from '../model/validate.ts';
import { readDocument } from './document.ts';
import { readSheet } from './sheet.ts';
import { isAddress } from './terraform/address.ts';
import { resourcesIn } from './terraform/state.ts';
import { InvalidFile, LARGEST_FILE_BYTES, readText } from './text.ts';
import type { ImportFile } from './wish.ts';

/** A state of 100 MB is twice that once PowerShell has saved it as UTF-16. */
const LARGEST_STATE_BYTES = 256 * 1024 * 1024;

/** Perhaps after comments, or the fence of a code block. */
const START_OF_LIST = /^(?:[#/`].*\r?\n)*[\s{]*"?items"?\s*:/;

/** A field that was emptied is as good as left out. */
const blankable = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess(
    (value) => (typeof value === 'string' ? value.trim() || undefined : (value ?? undefined)),
    schema.optional(),
  );

/** These are printed only to be read. */
const onlyPrinted = Object.fromEntries(
  ['kind', 'placement', 'ownable', 'notes', 'line', ...Facts.omit({ owner: true }).keyof().options].map(
    (field) => [field, z.unknown().optional()],
  ),
) as Record<'kind', z.ZodOptional<z.ZodUnknown>>;

const ListItem = z
  .strictObject({
    address: blankable(
      z.string().refine(isAddress, 'Must be a Terraform address, as the preview printed it.'),
    ),
    platformId: blankable(PlatformId),
    name: blankable(Label.pipe(Name)),
    team: blankable(Label.pipe(Name)),
    endpoint: blankable(Label.pipe(Name)),
    owner: blankable(Label.pipe(Text)),
    tags: blankable(Tags),
    lease: blankable(LeaseGrant),
    schedule: blankable(Label.pipe(Name)),
    management: blankable(z.string().toLowerCase().pipe(Management)),
    owned: blankable(z.array(PlatformId)),
    outcome: blankable(z.string().toLowerCase().pipe(ImportOutcome)),
    reason: blankable(z.string()),
    ...onlyPrinted,
  })
  .refine(({ address, platformId }) => address ?? platformId, {
    path: ['platformId'],
    error: 'Required: text.',
  });

const List = z.strictObject({ items: z.array(ListItem) });

export function readImportFile(file: string): ImportFile {
  const text = readText(file, LARGEST_STATE_BYTES);
  // A list is edited by hand, and the YAML reader forgives a stray comma and knows each field's line.
  const isSmallList = text.length * 2 < LARGEST_FILE_BYTES && START_OF_LIST.test(text);
  if (isSmallList && statSync(file).isFile()) return fromList(readDocument(file, List).value);

  const isSheet = !/^\s*\{/.test(text) && (/\.[ct]sv$/i.test(file) || /platform[\W_]*id/i.test(text));
  if (isSheet) return readSheet(file, text);

  const data = parseObject(file, text);
  if ('items' in data) return fromList(validated(file, data));
  const state = resourcesIn(file, data);
  const wishes = state.map(({ address, platformId, isDeposed }) =>
    isDeposed
      ? { address, skip: 'Terraform has replaced this resource, and has yet to destroy it. Apply first.' }
      : { address, platformId },
  );
  return { wishes, state };
}

/** What a preview skipped is judged again, since a new name may have mended it. Only a person skips without a reason. */
function fromList({ items }: z.infer<typeof List>): ImportFile {
  const wishes = items.map(({ outcome, reason, ...wish }) => ({
    ...wish,
    ...(outcome === 'skipped' && !reason && { platformId: undefined, skip: 'The list says to skip it.' }),
  }));
  return { wishes };
}

function validated(file: string, data: unknown): z.infer<typeof List> {
  try {
    return validate(List, data);
  } catch (error) {
    throw error instanceof Refusal
      ? new InvalidFile(error.message.replaceAll(/^/gm, () => `${file}: `))
      : error;
  }
}

function parseObject(file: string, text: string): Record<string, unknown> {
  if (!/\S/.test(text)) throw new InvalidFile(`${file}: The file is empty.`);
  if (!/^\s*\{/.test(text))
    throw new InvalidFile(
      `${file}: The file does not start with {, as a state does. Save the state with: terraform state pull`,
    );
  try {
    return JSON.parse(text) as Record<string, unknown>;
  } catch (error) {
    // The parser's message can quote the file, which holds secrets.
    const position = /at position (\d+)/.exec((error as Error).message)?.[1];
    const line = position ? `:${text.slice(0, Number(position)).split(/\r\n?|\n/).length}` : '';
    const cause = text.trimEnd().endsWith('}')
      ? 'The file is not valid JSON.'
      : 'The file is not valid JSON, and may have been cut short.';
    throw new InvalidFile(`${file}${line}: ${cause}`);
  }
}
