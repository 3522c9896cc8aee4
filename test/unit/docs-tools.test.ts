// The docs' commands for other programs than tenure, whose own are in test/programs/docs.test.ts.
import { existsSync } from 'node:fs';
import { blocksOf, mentions, read } from '../support/docs.ts';

const { bin, scripts } = JSON.parse(read('package.json'));
const pascal = (name) => name.replace(/(?:^-*|-)(\w)/g, (_, letter) => letter.toUpperCase());

/** The AWS command line names its commands and options after the API, which the SDK's types describe. */
function isAwsCommand(service, operation, ...rest) {
  const client = `node_modules/@aws-sdk/client-${service.replace('secretsmanager', 'secrets-manager')}/dist-types`;
  if (operation === 'wait') return existsSync(`${client}/waiters/waitFor${pascal(rest[0])}.d.ts`);
  const types = `${client}/commands/${pascal(operation)}Command.d.ts`;
  const options = rest.filter((word) => word.startsWith('--'));
  return existsSync(types) && options.every((option) => read(types).includes(` ${pascal(option)}: `));
}

/** The CDK lists its commands and options, and `config` is the one setting that the app reads. */
function isCdkCommand(command, ...rest) {
  const { commands, globalOptions } = JSON.parse(read('node_modules/aws-cdk/lib/cli/cli-type-registry.json'));
  const given = rest.join(' ').replace(/ *#.*/, '');
  return command in commands && ['', `-${globalOptions.context.alias} config=tenure.yaml`].includes(given);
}

const checks = {
  npm: (command, script) =>
    ['install', 'pack', 'pkg'].includes(command) || (command === 'run' ? script : command) in scripts,
  npx: (program, ...words) =>
    program === 'cdk' ? isCdkCommand(...words) : existsSync(`node_modules/.bin/${program}`),
  aws: isAwsCommand,
  alias: (definition) => definition.includes(`$PWD/${bin.tenure}`),
};

// test/programs/guide-scripts.test.ts runs these.
const runInBash = /^(terraform|curl|echo|rm) /;
// The project has no client for IAM.
const unchecked = ['aws iam enable-outbound-web-identity-federation'];

function isKnown(line) {
  const [program, ...words] = line.replace(/^([A-Z_]+=\S+ )+/, '').split(/\s+/);
  return checks[program]?.(...words) ?? existsSync(program);
}

test('every command for another program names a script, a tool or an AWS call that exists', () => {
  const lines = [
    ...blocksOf('sh').flatMap(([, script]) => script.replaceAll('\\\n', '').trim().split('\n')),
    ...mentions.filter((text) => /^(npm |npx |aws |scripts\/|\.ci\/)/.test(text)),
  ]
    .flatMap((line) => line.split(' && '))
    .filter((line) => !/^(npx )?tenure\b/.test(line) && !runInBash.test(line) && !unchecked.includes(line));
  const mistakes = [
    'npm run simulat',
    'npx cdkk',
    'npx cdk deplyo',
    'npx cdk deploy -c file=tenure.yaml',
    'aws sqs receive-message --queue URL',
    'scripts/motto.sh',
  ];

  expect(mistakes.filter(isKnown)).toEqual([]);
  expect(lines.filter((line) => !isKnown(line))).toEqual([]);
});

test('every file of the project that a sentence names by its whole path exists', () => {
  const paths = mentions.filter((text) =>
    /^(cli|client|examples|functions|infra|local|model|reference|scripts|simulator|test|web)\/[a-z0-9./-]*(\.\w+|\/)$/.test(
      text,
    ),
  );

  expect(paths).toContain('model/actions.ts');
  expect(paths.filter((file) => !existsSync(file))).toEqual([]);
});
