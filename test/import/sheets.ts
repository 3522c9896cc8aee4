// The part that people play between `tenure discover --out` and `tenure import`.
import { readFileSync, writeFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';

export const rowsIn = (file) => parse(readFileSync(file), { bom: true, columns: true });

/** Adds what `cellsFor` gives to each row, and saves the sheet as a German Excel does. */
export function fillIn(file, cellsFor) {
  const rows = parse(readFileSync(file), { bom: true, columns: true, delimiter: [',', ';'] });
  const options = { bom: true, header: true, delimiter: ';', record_delimiter: 'windows', quoted_match: /,/ };
  writeFileSync(
    file,
    stringify(
      rows.map((row, index) => ({ ...row, ...cellsFor(row, index) })),
      options,
    ),
  );
}
