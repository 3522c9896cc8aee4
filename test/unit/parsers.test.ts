import fc from 'fast-check';
import { durationMs } from '../../cli/options.ts';
import { VcdApi } from '../../functions/platforms/vcd/api.ts';
import { checkIsXmlText } from '../../functions/platforms/vcd/settings.ts';
import {
  all,
  attribute,
  edited,
  fields,
  one,
  parseXml,
  serialize,
  tag,
} from '../../functions/platforms/vcd/xml.ts';
import { parseFilter as parseVcdFilter } from '../../simulator/vcd/filter.ts';
import { parseFilter as parseVraFilter } from '../../simulator/vra8/iaas/filter.ts';

const holds = (property) => fc.assert(property, { seed: 1, numRuns: 200 });

const awkward = fc.constantFrom(...'<>&"\'()\\,;= \t\r\n\u0085\u2028', ']]>', '&amp;', ' or ', ' and ', '==');
const text = fc.string({
  unit: fc.oneof(awkward, fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 })),
});

describe('durations', () => {
  const unitsInMs = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

  test('a number and a unit give that much time, in either case and with spaces', () =>
    holds(
      fc.property(
        fc.nat(),
        fc.constantFrom(...'smhdwSHDW'),
        fc.constantFrom('', ' '),
        (amount, unit, space) => {
          expect(durationMs(`${space}${amount}${space}${unit}`)).toBe(amount * unitsInMs[unit.toLowerCase()]);
        },
      ),
    ));

  test('no unit, one that could be months, or a sign is refused', () =>
    holds(
      fc.property(fc.nat(), fc.constantFrom('#', '#ms', '#M', '#mo', '-#s', '#,5h'), (amount, form) => {
        expect(() => durationMs(form.replaceAll('#', `${amount}`))).toThrow('a number and a unit');
      }),
    ));
});

describe('XML', () => {
  test('any text that admission lets through stays text, in an element and in an attribute', () =>
    holds(
      fc.property(text, (value) => {
        checkIsXmlText(value, 'text');
        const read = parseXml(serialize(tag('Vm', { name: value }, fields({ Description: value }))));

        expect([
          attribute(read, 'name'),
          one(read, 'Description').textContent,
          all(read, '*').length,
        ]).toEqual([value, value, 1]);
      }),
    ));

  test('an edit changes only the element that it names, whatever prefix the server used', () => {
    const names = fc.uniqueArray(fc.constantFrom(...'ABCDE'), { minLength: 1 });
    holds(
      fc.property(names, fc.constantFrom('ns0', 'vcloud'), ([target, ...others], prefix) => {
        const children = [...others, target]
          .map((name) => `<${prefix}:${name}>old</${prefix}:${name}>`)
          .join('');
        const original = parseXml(
          `<${prefix}:Vm xmlns:${prefix}="http://www.vmware.com/vcloud/v1.5">${children}</${prefix}:Vm>`,
        );

        const read = all(parseXml(serialize(tag('Vm', {}, edited(original, { [target]: 'new' })))), '*');

        expect(read.map((child) => `${child.localName} ${child.textContent}`)).toEqual([
          ...others.map((name) => `${name} old`),
          `${target} new`,
        ]);
        expect(new Set(read.map(({ namespaceURI }) => namespaceURI)).size).toBe(1);
      }),
    );
  });
});

describe('filters', () => {
  const name = text.filter((value) => !value.includes('*'));

  test('the filter that the vCD adapter writes for a name matches that name, and no longer one', () =>
    holds(
      fc.asyncProperty(name, async (value) => {
        let written;
        const send = async ({ query }) => {
          written = query.filter;
          return { status: 200, body: serialize(tag('QueryResultRecords', { total: 0 })) };
        };
        await new VcdApi({ send, endpoint: {} }, { current: async () => ({}) }).query('vApp', {
          name: value,
        });

        const matches = parseVcdFilter(written, (field) => (row) => row[field], String);

        expect([matches({ name: value }), matches({ name: `${value}x` })]).toEqual([true, false]);
      }),
    ));

  test('in a vRA filter, and binds before or, and quoted text stays text', () =>
    holds(
      fc.property(name, fc.array(fc.boolean(), { minLength: 3, maxLength: 3 }), (value, [a, b, c]) => {
        const is = (truth) => `name ${truth ? 'eq' : 'ne'} '${value.replaceAll("'", "''")}'`;
        const matches = (filter) => parseVraFilter(filter, 'wildcards')({ name: value });

        expect(matches(`${is(a)} or ${is(b)} and ${is(c)}`)).toBe(a || (b && c));
        expect(matches(`(${is(a)} or ${is(b)}) and ${is(c)}`)).toBe((a || b) && c);
      }),
    ));
});
