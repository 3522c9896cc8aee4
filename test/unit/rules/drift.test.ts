// "Drift" in docs/reference/files.md
import { driftOf } from '../../../functions/rules/drift/compare.ts';
import { expired, machine, seen, shop } from './records.ts';

const data = { name: 'data', platformId: 'disk-1', sizeGb: 20 };
const logs = { name: 'logs', platformId: 'disk-2', sizeGb: 5 };

const wanting = (settings) => ({
  desired: { machines: [{ name: 'web', platformId: 'vm-1', disks: [], ...settings }] },
});
const seeing = (settings, more = {}) => ({ observed: { latest: seen([machine(settings)], more) } });
const linesOf = (revisions) =>
  driftOf(shop(...revisions)).map(({ field, wanted, actual }) => `${field}: ${wanted} → ${actual}`);

test.each([
  ['a size that was asked for', [wanting({ cpus: 2 }), seeing({ cpus: 4 })], 'cpus: 2 → 4'],
  ['a named size', [wanting({ size: 'small' }), seeing({ size: 'large' })], 'size: small → large'],
  ['power that the file asks for', [wanting({ power: 'on' }), seeing({ power: 'off' })], 'power: on → off'],
  ['a missing machine', [wanting({}), { observed: { latest: seen([]) } }], 'machine: present → missing'],
  ['a missing disk', [wanting({ disks: [data] })], 'disks.data: attached → missing'],
  [
    'a detached disk',
    [wanting({ disks: [data] }), seeing({}, { looseDisks: [data] })],
    'disks.data: attached → detached',
  ],
  [
    'a grown disk',
    [wanting({ disks: [data] }), seeing({ disks: [{ ...data, sizeGb: 30 }] })],
    'disks.data.sizeGb: 20 → 30',
  ],
])('%s is drift', (_, revisions, line) => {
  expect(linesOf(revisions)).toEqual([line]);
});

const second = { name: 'db', platformId: 'vm-2', cpus: 8, disks: [] };

test.each([
  ['a size that came with the image', [wanting({}), seeing({ cpus: 4 })]],
  ['power that the file leaves out', [wanting({}), seeing({ power: 'off' })]],
  [
    'power under a schedule',
    [wanting({ power: 'on' }), seeing({ power: 'off' }), { desired: { schedule: {} } }],
  ],
  ['power after an expiry', [wanting({ power: 'on' }), expired()]],
  ['a machine that someone added', [wanting({}), { observed: { latest: seen([machine(), second]) } }]],
  ['a disk that someone added', [wanting({ disks: [data] }), seeing({ disks: [data, logs] })]],
  ['a tag or an address', [wanting({}), seeing({ tags: { cost: 'web' }, address: '10.0.0.9' })]],
  ['the order of disks', [wanting({ disks: [data, logs] }), seeing({ disks: [logs, data] })]],
  [
    'the order of machines',
    [
      { desired: { machines: [machine({ cpus: 2 }), second] } },
      { observed: { latest: seen([second, machine({ cpus: 2 })]) } },
    ],
  ],
])('%s is no drift', (_, revisions) => {
  expect(linesOf(revisions)).toEqual([]);
});
