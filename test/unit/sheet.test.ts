import { sheetOf } from '../../cli/import/sheet.ts';
import { readSheet } from '../../files/sheet.ts';

const read = (text) =>
  readSheet('f.csv', text).wishes.map(({ row, ...wish }) => ({ ...wish, line: row.line }));
const shop = { name: 'shop', platformId: 'id-1', tags: { env: 'dev', app: 'a b' }, lease: { term: '90d' } };

test.each([
  ['commas', 'name,tags,lease,platform id\nshop,"env=dev, app=a b",90d,id-1\n', 2],
  ['semicolons', 'name;tags;lease;platform id\r\nshop;env=dev, app=a b;90 days;id-1\r\n', 2],
  ['tabs', 'name\ttags\tlease\tplatform id\nshop\tenv=dev; app=a b\t90D\tid-1', 2],
  [
    'a title and empty rows',
    'Estate, May;;;\n;;;\nname;tags;lease;platform id\n;;;\nshop;env=dev,app=a b;90d;id-1\n;;;',
    5,
  ],
  ['other headings', '"Platform-ID"," LEASE ","Tags","Name",,\nid-1, 90d ,"env=dev\r\napp=a b",shop,,\n', 2],
])('a sheet with %s is read', (_, text, line) => {
  expect(read(text)).toEqual([{ ...shop, line }]);
});

test.each([
  ['lease', '90', ':2: column B (lease): 90 has no unit.'],
  [
    'lease',
    '6m',
    ':2: column B (lease): A lease is not counted in months. Write 180d or, if minutes are meant, 6min.',
  ],
  ['lease', '3 Months', ':2: column B (lease): A lease is not counted in months. Write 90d'],
  ['lease', '31.03.2031', ':2: column B (lease): Must be a duration'],
  ['tags', 'dev', ':2: column B (tags): Write tags as in'],
  ['tags', 'env=dev app=shop', ':2: column B (tags): Write tags as in'],
  ['tags', 'env=dev,app=shop', ':2: column C: This is under no heading.'],
  ['owner', '#N/A', ':2: column B (owner): A formula failed here'],
  ['name', '1.23E+45', ':2: column B (name): The spreadsheet has made a number of this.'],
  ['management', 'yes', ':2: column B (management): Must be full, observe or skip.'],
  ['onwer', 'ann', ':1: column B (onwer): Did you mean "owner"?'],
  ['Platform ID', 'id-1', ':1: column B (Platform ID): Column A has this heading too.'],
  ['name', 'a\nID-1,b', ':3: column A (platform id): Line 2 has this too.'],
  ['name', 'a\n,b', ':3: column A (platform id): Required'],
])('under %s, %j is refused', (heading, cell, message) => {
  expect(() => read(`platform id,${heading}\nid-1,${cell}`)).toThrow(`f.csv${message}`);
});

test('a column of someone’s own is passed over, and that is said', () => {
  expect(readSheet('f.csv', 'platform id,remarks\nid-1,ask Ann').doubts).toEqual([
    expect.stringContaining('"remarks"'),
  ]);
});

test.each(['=1+1', '+x', '-x', '@x', "'x", '007', '1e5', '3-4', 'dec-1', 'true'])(
  'the owner %s is marked as text, and comes back unchanged',
  (owner) => {
    const sheet = sheetOf(
      [{ kind: 'deployment', endpoint: 'vcd', platformId: 'id-1', name: 'Shop', owner }],
      ['shop'],
    );
    expect(sheet).toContain(`,'${owner},`);
    expect(read(sheet.slice(1))).toEqual([
      { endpoint: 'vcd', platformId: 'id-1', name: 'Shop-2', owner, line: 2 },
    ]);
  },
);
