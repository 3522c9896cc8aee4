// The compiler is a stand-in that prints what Bicep 0.29 prints, so that the suite needs no .NET.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { readSpec, readSpecs } from '../../files/spec.ts';
import { server, templateOf } from '../support/azure.ts';
import { temporaryFolder } from '../support/cleanup.ts';

const template = templateOf(server('web'), {
  metadata: {},
  parameters: { size: { type: 'string' }, zone: { type: 'int' } },
});
const stamped = JSON.stringify({
  ...template,
  metadata: { _generator: { name: 'bicep', version: '0.29.47' } },
});
const parametersJson = JSON.stringify({ parameters: { size: { value: 'small' }, zone: { value: 1 } } });
const prints = { build: stamped, 'build-params': JSON.stringify({ parametersJson, templateJson: stamped }) };

function folderWith(fields, compiler = '/bin/cat "$PATH/$1"') {
  const folder = temporaryFolder();
  const files = {
    ...prints,
    'lab.json': JSON.stringify({ name: 'lab', endpoint: 'azure', template: fields }),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(path.join(folder, name), text);
  if (compiler) writeFileSync(path.join(folder, 'bicep'), `#!/bin/sh\n${compiler}\n`, { mode: 0o755 });
  return { folder, read: () => readSpec(path.join(folder, 'lab.json'), { PATH: folder }).value.template };
}

test.each([
  [{ file: 'main.bicep' }, undefined],
  [{ file: 'main.bicepparam' }, { size: 'small', zone: 1 }],
  [
    { file: 'main.bicep', parametersFile: 'prod.bicepparam', parameters: { Zone: 3 } },
    { size: 'small', Zone: 3 },
  ],
])('%j gives the template without the compiler’s version, and its parameters', (fields, parameters) => {
  expect(folderWith(fields).read()).toEqual({ content: template, parameters });
});

test('without the compiler, the message says what is missing and the way round', () => {
  expect(folderWith({ file: 'main.bicep' }, '').read).toThrow(
    /main\.bicep: .* no "bicep" on the PATH.*az bicep build/,
  );
});

test('a file that does not compile is refused with the compiler’s errors, and not its warnings', () => {
  const compiler =
    "echo 'main.bicep(1,7) : Warning unused: x\nmain.bicep(1,8) : Error BCP279: Expected a type.' >&2; exit 1";

  expect(folderWith({ file: 'main.bicep' }, compiler).read).toThrow(
    /does not compile\.\nmain\.bicep\(1,8\) : Error BCP279: Expected a type\.$/,
  );
});

test('the compiler’s own settings are not taken for a deployment in the folder', () => {
  const { folder } = folderWith({ file: 'main.bicep' });
  writeFileSync(path.join(folder, 'bicepconfig.json'), '{"analyzers": {}}');

  expect(readSpecs([folder], { PATH: folder })).toHaveLength(1);
});
