import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { run } from '../../cli/program.ts';
import { Terminal } from '../../cli/terminal.ts';
import { readConfig } from '../../files/config.ts';
import { temporaryFolder } from '../support/cleanup.ts';

async function init(line, answers = undefined, file = path.join(temporaryFolder(), 'tenure.yaml')) {
  let said = '';
  const stream = { write: (text) => (said += text) };
  const terminal = new Terminal(stream, stream, {}, answers && (async () => answers.shift()));
  const code = await run(['init', '--config', file, ...line.split(' ').filter(Boolean)], terminal);
  return { code, said, file };
}

test.each([
  ['vra8', '--url https://vra.example.com'],
  ['vra7', '--url https://vra.example.com --tenant acme'],
  ['vcd', '--url https://vcd.example.com --org acme'],
  ['azure', '--tenant 007 --subscription 42'],
])('the file for %s is valid, and so is all that it suggests', async (platform, more) => {
  const { file } = await init(`--platform ${platform} --placement Sandbox ${more}`);
  expect(readConfig(file).value.endpoints).toMatchObject([
    { platform, credentials: { secret: `tenure/${platform}` } },
  ]);

  writeFileSync(file, readFileSync(file, 'utf8').replaceAll(/^( *)# (?!caFile)(?=\w+: )/gm, '$1'));
  expect(readConfig(file).value).toMatchObject({
    oidc: { clientId: 'tenure' },
    endpoints: [{ proxy: expect.any(String) }],
  });
});

test('on a terminal it asks for the rest, and it never overwrites', async () => {
  const { file } = await init('--local', ['vcd', 'https://vcd.example.com', 'acme', 'Sandbox']);

  expect(await init('--platform vra8', [], file)).toMatchObject({
    code: 2,
    said: expect.stringContaining('exists'),
  });
  expect(readConfig(file).value.endpoints).toMatchObject([
    { org: 'acme', credentials: { file: expect.any(String) } },
  ]);
});

test('a mistyped choice is asked for again, and the other answers are kept', async () => {
  const answers = ['vra 8', 'vRA8', 'https://vra.example.com', 'Sandbox', 'keyclock', ''];

  const { code, said, file } = await init('--local', answers);

  expect([code, said]).toEqual([0, expect.stringMatching(/"vra 8" is not one[^]*"keyclock" is not one/)]);
  expect(readConfig(file).value.endpoints).toMatchObject([{ platform: 'vra8', placement: 'Sandbox' }]);
});

test.each([
  ['--platform vcd --url https://vcd.example.com', 'Give --org'],
  ['--platform vra8 --url http://vra.example.com --placement Sandbox', '--url: Must be https'],
])('%s writes nothing, and says why', async (line, why) => {
  const { code, said, file } = await init(line);

  expect([code, said, existsSync(file)]).toEqual([2, expect.stringContaining(why), false]);
});
