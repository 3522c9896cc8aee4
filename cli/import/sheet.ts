// The spreadsheet that people fill in. files/sheet.ts reads it back.
import { csvOf } from '../../client/csv.ts';
import { factHeadings } from '../../files/sheet.ts';
import type { Importable } from '../../model/import.ts';
import { plain } from '../terminal.ts';
import { freeName } from './groups.ts';

export type Discovered = Importable & { endpoint: string };

/** Such as 007, 1e5, 3-4, dec-1 or true, which a spreadsheet would save as something else. */
const LOOKS_LIKE_A_VALUE =
  /^(\d[\d.,/:e-]*|true|false|(\d+[ ./-]?)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?([ ./-]?\d+)*)$/i;

function kept(text: string | null) {
  return text && LOOKS_LIKE_A_VALUE.test(text) ? { text } : text && plain(text);
}

/** Each deployment gets a name that is free, so that the sheet can be imported as it is. */
export function sheetOf(items: Discovered[], namesInUse: string[]): string {
  const taken = new Set(namesInUse.map((name) => name.toLowerCase()));
  const toFillIn = ['team', 'owner', 'tags', 'lease', 'schedule', 'management'];
  return csvOf(
    ['name', ...toFillIn, 'endpoint', ...factHeadings, 'platform id'],
    items.map((item) => [
      kept(item.kind === 'disk' ? item.name : freeName(item.name, taken)),
      ...toFillIn.map((heading) => (heading === 'owner' ? kept(item.owner) : null)),
      kept(item.endpoint),
      item.kind,
      kept(item.placement),
      item.machines,
      item.cpus,
      item.memoryMb,
      item.sizeGb,
      item.power,
      item.createdAt?.slice(0, 10),
      item.platformExpiresAt?.slice(0, 10),
      kept(item.platformId),
    ]),
  );
}
