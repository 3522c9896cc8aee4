// The table's keys and indexes, for both the stack and the embedded store.
import type { IndexName } from '../lifecycle/ports/infrastructure.ts';

export const indexNames = ['due', 'list', 'history', 'team'] as const satisfies IndexName[];

export function indexAttributes(index: IndexName) {
  return { pk: `${index}Pk`, sk: `${index}Sk` };
}
