// The OpenAPI document, as other people's tools take it.
import { execFile } from 'node:child_process';
import { copyFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { temporaryFolder } from '../support/cleanup.ts';
import { startTenure } from '../support/tenure.ts';

const env = { ...process.env, REDOCLY_TELEMETRY: 'off', REDOCLY_SUPPRESS_UPDATE_NOTICE: 'true' };

async function projectWithTheDocument() {
  const tenure = await startTenure();
  const cwd = temporaryFolder();
  writeFileSync(
    path.join(cwd, 'tenure.json'),
    JSON.stringify((await tenure.api.get('/v1/openapi.json')).body),
  );
  symlinkSync(path.resolve('node_modules'), path.join(cwd, 'node_modules'));
  const node = (...args) =>
    promisify(execFile)(process.execPath, args, { cwd, env }).catch(({ stdout, stderr }) => {
      throw new Error(stdout + stderr);
    });
  return { tenure, cwd, node, run: (tool, ...args) => node(`node_modules/.bin/${tool}`, ...args) };
}

test('Redocly reports nothing but the missing licence', async () => {
  const { run } = await projectWithTheDocument();

  const { stdout } = await run('redocly', 'lint', 'tenure.json', '--format=json');

  expect(JSON.parse(stdout).problems).toMatchObject([{ ruleId: 'info-license' }]);
});

test('a generated client compiles under --strict, and provisions, powers off and destroys', async () => {
  const { tenure, cwd, node, run } = await projectWithTheDocument();
  copyFileSync('test/package/generated-client.mts', path.join(cwd, 'program.mts'));

  await run('openapi-typescript', 'tenure.json', '--output', 'tenure.ts');
  await run('tsc', ...'--strict --skipLibCheck --module nodenext --types node program.mts'.split(' '));
  const running = node('program.mjs', tenure.service.url, tenure.service.token);
  const timePassing = setInterval(
    () => tenure.clock.nextWake < Infinity && tenure.clock.jumpTo(tenure.clock.nextWake),
    5,
  );
  const { stdout } = await running.finally(() => clearInterval(timePassing));

  expect(stdout).toBe('ready on\nready off\ndestroyed\ninvalid-input\n');
});
