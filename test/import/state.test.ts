import { execFileSync } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { readImportFile } from '../../files/import.ts';
import { handoverOf } from '../../files/terraform/handover.ts';
import { resource, saved, SECRET, stateOf } from './support.ts';

const state = stateOf(
  resource('vcd_vapp', 'shop', 'vapp-1'),
  resource('vcd_vapp_vm', 'web', ['vm-0', 'vm-1'], {
    module: 'module.site["eu.1"]',
    dependencies: ['vcd_vapp.shop'],
  }),
  resource('vcd_vm', 'db', { zürich: 'vm-z' }),
  resource('random_string', 'password', SECRET),
  resource('vcd_vapp', 'theirs', 'vapp-2', { mode: 'data' }),
);

const expected = [
  { address: 'vcd_vapp.shop', platformId: 'vapp-1' },
  { address: 'module.site["eu.1"].vcd_vapp_vm.web[0]', platformId: 'vm-0' },
  { address: 'module.site["eu.1"].vcd_vapp_vm.web[1]', platformId: 'vm-1' },
  { address: 'vcd_vm.db["zürich"]', platformId: 'vm-z' },
  { address: 'random_string.password' },
];

const read = (content) => readImportFile(saved(content));
const text = JSON.stringify(state, null, 2);

test.each([
  ['as Terraform saves it', text],
  ['with a byte-order mark and CRLF', `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['as UTF-16 from PowerShell', Buffer.from(`\ufeff${text}\r\n`, 'utf16le')],
])('a state %s gives addresses and ids, and no secret', (_, content) => {
  const file = read(content);

  expect(file.wishes).toEqual(expected);
  expect(JSON.stringify(file)).not.toContain(SECRET);
});

test('terraform show -json gives the same, from modules within modules', () => {
  const shown = (type, name, id, more = {}) => ({
    mode: 'managed',
    type,
    name,
    values: { id, password: SECRET },
    ...more,
  });
  const inner = {
    address: 'module.a[0].module.b',
    resources: [shown('vra_machine', 'web', 'm-1', { index: 'x', depends_on: ['vra_deployment.shop'] })],
  };
  const root = {
    resources: [shown('vra_deployment', 'shop', 'd-1')],
    child_modules: [{ address: 'module.a[0]', child_modules: [inner] }],
  };

  expect(read({ format_version: '1.0', values: { root_module: root } }).state).toMatchObject([
    { address: 'vra_deployment.shop', platformId: 'd-1' },
    {
      address: 'module.a[0].module.b.vra_machine.web["x"]',
      platformId: 'm-1',
      dependsOn: ['vra_deployment.shop'],
    },
  ]);
});

test('an object that Terraform has replaced is not imported in its successor’s place', () => {
  const web = resource('vra_machine', 'web', 'new');
  web.instances.push({ deposed: '00000001', attributes: { id: 'old' } });

  expect(read(stateOf(web)).wishes.map(({ platformId }) => platformId)).toEqual(['new', undefined]);
});

test.each([
  ['', 'The file is empty'],
  [text.slice(0, text.indexOf(SECRET) + SECRET.length), 'may have been cut short'],
  [text.replace(`"${SECRET}"`, SECRET), 'not valid JSON'],
  [text.replace('"serial": 1,', '"serial": 1'), 'state.json:5: The file is not valid JSON'],
  [`password = "${SECRET}"`, 'does not start with {'],
  [{ version: 3, modules: [] }, 'format 3'],
  [{ version: 3, backend: { config: { secret_key: SECRET } } }, 'only says where the state is kept'],
  [{ format_version: '1.2', planned_values: {} }, 'a plan, not a state'],
  [stateOf(resource('vcd_vm', 'a', 'vm', { mode: 'Managed' })), 'resources[0].mode is not as'],
  ['```json\n{ "items": [] }\n```\n', 'Take out the lines of backticks'],
  [{ encrypted_data: SECRET }, 'encrypted'],
  [{ [SECRET]: 1 }, 'neither a Terraform state nor a list'],
  [
    stateOf({ ...resource('vcd_vm', 'a', 'vm'), instances: SECRET }),
    'resources[0].instances is not as Terraform writes it',
  ],
  [stateOf(resource('vcd_vm', `a; echo ${SECRET}`, 'vm')), 'name is not as Terraform writes it'],
  [
    '{ "items": [\n{ "platformId": "a",\n"teem": "web" }] }',
    'state.json:3: items[0].teem: Unknown field. Did you mean "team"?',
  ],
])('unusable file %# is refused with its cause, and is not quoted', (content, cause) => {
  expect(() => read(content)).toThrow(cause);
  expect(() => read(content)).not.toThrow('hunter2');
});

test('a state of 100 MB is read, and one beyond the limit is refused', () => {
  const filler = resource('local_file', 'big', 'file');
  filler.instances[0].attributes.content = 'x'.repeat(100_000_000);
  const tooLarge = saved('{');
  truncateSync(tooLarge, 257 * 2 ** 20);

  expect(read(stateOf(filler, ...state.resources)).wishes.slice(1)).toEqual(expected);
  expect(() => readImportFile(tooLarge)).toThrow('larger than the limit of 256 MiB');
});

test('a shell passes each address to terraform state rm as Terraform spells it', () => {
  const keys = { "it's": 'a', 'say "hi" \\ $HOME `id`': 'b', '${x}\n': 'c' };
  const { state: resources } = read(
    stateOf(resource('vcd_vm', 'db', keys), resource('vcd_vm', 'web', ['d'])),
  );
  const { commands } = handoverOf(
    resources.map(({ address }) => address),
    resources,
  );

  const script = ['terraform() { printf "%s %s\\n" "$#" "$3"; }', ...commands].join('\n');
  expect(execFileSync('sh', ['-c', script], { encoding: 'utf8' }).trim().split('\n')).toEqual([
    `3 vcd_vm.db["it's"]`,
    '3 vcd_vm.db["say \\"hi\\" \\\\ $HOME `id`"]',
    '3 vcd_vm.db["$${x}\\n"]',
    '3 vcd_vm.web[0]',
  ]);
});

test('a removed block is offered only where every instance leaves, and what stays and depends is listed', () => {
  const { state: resources } = read(state);

  expect(handoverOf([expected[0].address, expected[1].address], resources)).toMatchObject({
    removedBlocks: ['removed {\n  from = vcd_vapp.shop\n  lifecycle {\n    destroy = false\n  }\n}'],
    partlyMoved: ['module.site.vcd_vapp_vm.web'],
    dependents: [{ address: expected[2].address, dependsOn: ['vcd_vapp.shop'] }],
  });
});
