import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { readConfig } from '../../files/config.ts';
import { readDocument } from '../../files/document.ts';
import { readSpecs } from '../../files/spec.ts';
import { DeploymentSpec } from '../../model/spec.ts';
import { temporaryFolder } from '../support/cleanup.ts';

function fileOf(content) {
  const file = path.join(temporaryFolder(), 'file.yaml');
  writeFileSync(file, content);
  return file;
}

const readSpec = (content, env = {}) => readDocument(fileOf(content), DeploymentSpec, env).value;

const clean = `name: shop
endpoint: vra8
protected: true
tags: { owner: Zoë }
catalog: { item: Linux Server, version: '2' }
machines:
  - name: Server
    power: off
    disks: [{ name: data, sizeGb: 20 }]
`;

describe('a deployment file', () => {
  test.each([
    ['with a byte-order mark', `\ufeff${clean}`],
    ['with Windows line ends', clean.replaceAll('\n', '\r\n')],
    ['in UTF-16, as from PowerShell', Buffer.from(`\ufeff${clean}`, 'utf16le')],
    ['in big-endian UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le').swap16()],
    ['between document markers', `---\n${clean}---\n`],
    ['with Off for off', clean.replace('off', 'Off')],
    ['with false for off', clean.replace('off', 'false')],
    ['with yes for true', clean.replace('true', 'yes')],
    ['with a number in quotes', clean.replace('20', '"20"')],
    ['with a version not in quotes', clean.replace("'2'", '2')],
  ])('%s reads as the clean one', (_, content) => {
    expect(readSpec(content)).toEqual(readSpec(clean));
  });

  test.each([
    ['UTF-16 without a mark', Buffer.from('name: shop', 'utf16le'), /byte-order mark/],
    ['a tab', clean.replace('    power', '\tpower'), /:8: .*[Tt]ab/],
    ['a field twice', `${clean}name: other\n`, /:10: .*unique/],
    [
      'a version that YAML would round',
      clean.replace("'2'", '1.10'),
      /:5: catalog.version: Put it in quotes/,
    ],
    ['a missing field', clean.replace(', sizeGb: 20', ''), /:9: machines\[0\].disks\[0\].sizeGb: Required/],
    [
      'an unset variable',
      clean.replace('Zoë', '"${env:OWNER}"'),
      /:4: The environment variable OWNER is not set/,
    ],
    ['a second document', `${clean}---\n${clean}`, /:10: A second document/],
    ['a Markdown fence', `\`\`\`yaml\n${clean}\`\`\`\n`, /backticks/],
    ['a non-breaking space', clean.replace('name: ', 'name:\u00a0'), /non-breaking/],
    ['nothing', '# later\n', /The file is empty/],
    ['another encoding', Buffer.from(clean, 'latin1'), /Save it as UTF-8/],
    ['more than 1 MiB', clean + '#'.repeat(1_100_000), /limit of 1 MiB/],
    [
      'aliases that multiply',
      Array.from(
        { length: 30 },
        (_, level) => `a${level}: &a${level} [${level ? `*a${level - 1}, *a${level - 1}` : 1}]`,
      ).join('\n'),
      /:\d+: The file’s aliases repeat more than 1 MiB/,
    ],
    [
      'aliases of nothing that multiply',
      Array.from(
        { length: 40 },
        (_, level) => `a${level}: &a${level} [${level ? `*a${level - 1}, *a${level - 1}` : ''}]`,
      ).join('\n'),
      /:\d+: The file’s aliases repeat more than 1 MiB/,
    ],
    [
      'thousands of fields that it cannot have',
      clean + Array.from({ length: 20_000 }, (_, index) => `k${index}: 1\n`).join(''),
      /:10: k0: Unknown field/,
    ],
    ['an alias of itself', 'a: &a { <<: *a }', /:1: The file’s aliases repeat/],
    [
      'too many aliases',
      `a: &a 1\nb: [${'*a,'.repeat(5001)}]`,
      /:2: The file’s aliases number more than 5000/,
    ],
    ['lists 65 deep', `a: ${'['.repeat(65)}${']'.repeat(65)}`, /more than 64 levels/],
    [
      'lists deeper than the parser can go',
      `a: ${'['.repeat(9000)}${']'.repeat(9000)}`,
      /:1: The (file|data) nests/,
    ],
  ])('one with %s is refused with the cause', (_, content, message) => {
    expect(() => readSpec(content)).toThrow(message);
  });

  test('a lease may be spelled out', () => {
    expect(readSpec(`${clean}lease: 14 days\n`)).toEqual(readSpec(`${clean}lease: 14d\n`));
  });

  test('500 machines can share their settings through an alias', () => {
    const others = Array.from({ length: 499 }, (_, index) => `  - { <<: *base, name: vm-${index} }\n`);
    const first = '  - &base { name: first, image: ubuntu, networks: [lan] }\n';

    const { machines } = readSpec(`name: lab\nendpoint: vcd\nmachines:\n${first}${others.join('')}`);

    expect([machines.length, machines[499]]).toMatchObject([500, { name: 'vm-498', image: 'ubuntu' }]);
  });

  test.each([
    ['says endpoints for endpoint', clean.replace('endpoint', 'endpoints'), /:2: endpoints: Unknown field/],
    ['follows a schedule in its file', `timeZone: UTC\n---\n${clean}`, /:1: timeZone: Unknown field/],
  ])('one in a folder that %s is not passed over', (_, content, message) => {
    expect(() => readSpecs([path.dirname(fileOf(content))])).toThrow(message);
  });

  test('an empty variable may be a name’s optional ending, but not a part that a separator marks off', () => {
    const named = (name) =>
      readSpec(`name: ${name}\nendpoint: vra8\ncatalog: { item: Linux }`, { PR: '' }).name;

    expect(named('shop${env:PR}')).toBe('shop');
    for (const name of ['pr-${env:PR}', 'pr_${env:PR}', 'pr.${env:PR}.web', '${env:PR}-web'])
      expect(() => named(name)).toThrow(/:1: The environment variable PR is empty/);
  });

  test('a variable’s text stays text', () => {
    const spec = readSpec(clean.replace('Zoë', '"${env:OWNER}"'), { OWNER: 'a" }\nprotected: false $&' });

    expect(spec).toMatchObject({ protected: true, tags: { owner: 'a" }\nprotected: false $&' } });
  });
});

describe('a configuration', () => {
  const config =
    'endpoints:\n  lab:\n    platform: vra8\n    url: https://vra.example.com\n    credentials: { file: lab.json }\n';

  test('it gets its defaults, and its paths are relative to it', () => {
    const file = fileOf(config);

    expect(readConfig(file).value.endpoints).toMatchObject([
      {
        name: 'lab',
        concurrency: 20,
        timeoutSeconds: 30,
        credentials: { file: path.join(path.dirname(file), 'lab.json') },
      },
    ]);
  });

  test.each([
    [config.replace('https', 'http'), /:4: endpoints.lab.url: Must be https/],
    [config.replace('https://', ''), /:4: endpoints.lab.url: Must be an address/],
    [config.replace('vra8', 'vra-8'), /:3: endpoints.lab.platform: .*Did you mean "vra8"/],
    [
      config.replace('file: lab.json', 'password: x'),
      /:5: endpoints.lab.credentials.password: Unknown field/,
    ],
    [`${config}    caFile: file.yaml\n`, /:6: endpoints.lab.caFile: Must be a certificate/],
  ])('a wrong one names its line (%#)', (content, message) => {
    expect(() => readConfig(fileOf(content))).toThrow(message);
  });
});
