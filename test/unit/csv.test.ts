import { parse } from 'csv-parse/sync';
import { csvOf } from '../../client/csv.ts';
import { unmarked } from '../../model/cell.ts';

test.each([
  ['=1+1', "'=1+1"],
  ['+49 30', "'+49 30"],
  ['-x', "'-x"],
  ['@ann', "'@ann"],
  ["'=1", "''=1"],
  ['a, "b"; c', '"a, ""b""; c"'],
  ['Zoë', 'Zoë'],
])('%s is written as the text %s, and comes back unchanged', (text, written) => {
  const csv = csvOf(['value'], [[text]]);
  expect(csv).toBe(`\ufeffvalue\r\n${written}\r\n`);
  expect(unmarked(parse(csv, { bom: true })[1][0])).toBe(text);
});

test('a number stays a number, and nothing is an empty cell', () => {
  expect(csvOf(['a', 'b', 'c'], [[-1.5, null, undefined]])).toBe('\ufeffa,b,c\r\n-1.5,,\r\n');
});
