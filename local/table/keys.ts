// Where rows are in LevelDB. It is the layout of dynalite, which kept the table in version 0.1.0, so its folders open as they are.
import { createHash } from 'node:crypto';
import { indexAttributes, indexNames } from '../../functions/aws/table-layout.ts';
import type { IndexName } from '../../functions/lifecycle/ports/infrastructure.ts';

export const TABLE_NAME = 'Tenure';

/** An item as DynamoDB's JSON protocol has it. */
export type Row = Record<string, { S?: string; N?: string; B?: string }>;

export const ITEMS = `item-${TABLE_NAME}~`;
/** Only dynalite wrote this. */
export const DYNALITE_MARK = `table~${TABLE_NAME}`;
/** Sorts after every character that follows a prefix. */
export const END = '~';

const hex = (text: string) => Buffer.from(text).toString('hex');
const hash = (text: string) => createHash('md5').update(`Outliers${text}`).digest('hex').slice(0, 6);

export function partitionPrefix(index: IndexName | undefined, pk: string): string {
  return `${index ? `index-global~${TABLE_NAME}~${index}~` : ITEMS}${hash(pk)}/${hex(pk)}/`;
}

/** The slash sorts before every hex digit, so keys are in the order of their sort keys' bytes, as in DynamoDB. */
export const sortPrefix = (sk: string) => `${hex(sk)}/`;

export function itemKey({ pk, sk }: Row): string {
  if (!pk?.S || !sk?.S) throw new Error('An item needs a pk and an sk.');
  return partitionPrefix(undefined, pk.S) + sortPrefix(sk.S);
}

/** The row that each index has for an item, by its key. The indexes hold only keys. */
export function indexRows(item: Row | undefined): [string, Row][] {
  const { pk, sk } = item ?? {};
  if (!item || !pk?.S || !sk?.S) return [];
  const suffix = hash(pk.S + sk.S);
  return indexNames.flatMap((index): [string, Row][] => {
    const names = indexAttributes(index);
    const [partition, sort] = [item[names.pk], item[names.sk]];
    if (!partition?.S || !sort?.S) return [];
    const key = partitionPrefix(index, partition.S) + sortPrefix(sort.S) + suffix;
    return [[key, { [names.pk]: partition, [names.sk]: sort, pk, sk }]];
  });
}
