import { demoSettings, rates } from '../../cli/hosting/demo-config.ts';
import { buildProgram } from '../../cli/program.ts';
import { Terminal } from '../../cli/terminal.ts';
import { bearer, TenureClient } from '../../client/index.ts';
import { readSpec } from '../../files/spec.ts';
import { routes } from '../../functions/handlers/api/routes.ts';
import { ActionRequest } from '../../model/actions.ts';
import { ConfigFile } from '../../model/config.ts';
import { Remedy } from '../../model/remedy.ts';
import { HookAnswer, Hooks } from '../../model/hooks.ts';
import { RolloutRequest } from '../../model/rollout.ts';
import { Schedule } from '../../model/schedule.ts';
import { validate } from '../../model/validate.ts';
import { hookServer, pool } from '../hooks/support.ts';
import { tenureCommand } from '../support/cli.ts';
import { blocksIn, blocksOf, documents, mentions, pages, read } from '../support/docs.ts';
import { startTenure, vApp } from '../support/tenure.ts';
import { follow } from '../support/transcripts.ts';

const isGuide = (where) => where.startsWith('docs/guides/');
const typeInto = (tenure) => (words) => tenureCommand(tenure, words);

// The tutorial is followed on the real demo, in programs.test.ts.
test.each(blocksOf('console').filter(([where]) => !isGuide(where) && !where.startsWith('docs/tutorial.md')))(
  'the commands in %s run',
  async (_, text) => {
    await follow(text, typeInto(await startTenure({ settings: { taskMs: 500 } })));
  },
);

test.each(pages.filter((page) => isGuide(page) && blocksIn(page, 'console').length > 0))(
  '%s can be followed from top to bottom, with the demo’s configuration',
  async (page) => {
    const ipam = await hookServer(pool().handle);
    const config = demoSettings(ipam.url);
    const tenure = await startTenure({ settings: { taskMs: 500 }, endpoint: { rates }, config });

    await follow(blocksIn(page, 'console').join(''), typeInto(tenure));
  },
);

/** The words of each `tenure` line in a script, without its comment or redirection. */
function commandsIn(script) {
  return [...script.matchAll(/^(?:npx )?tenure (.*?)(?: +[#>|] .*)?$/gm)].map(([, line]) =>
    line.match(/"[^"]*"|'[^']*'|\S+/g),
  );
}

function silentProgram() {
  const silent = { write: () => undefined };
  return buildProgram(new Terminal(silent, silent, {}));
}

/** Has the real program read a command line, and do nothing. */
function parse(words) {
  const program = silentProgram();
  const disarm = (command) =>
    command.commands.length === 0 ? command.action(() => undefined) : command.commands.forEach(disarm);
  disarm(program);
  return program.parseAsync(words, { from: 'user' });
}

test.each(
  blocksOf('sh').flatMap(([where, script]) =>
    commandsIn(script).map((words) => [words.join(' '), where, words]),
  ),
)('tenure %s, in %s, is a command', async (_line, _where, words) => {
  await expect(parse(words)).resolves.toBeDefined();
});

test.each([['op aprove ID'], ['destroy shop --force'], ['op resolve ID maybe']])(
  'tenure %s is not',
  async (line) => {
    await expect(parse(line.split(' '))).rejects.toMatchObject({ exitCode: 1 });
  },
);

// A sentence may leave out a command's arguments, so only the names are checked.
test('every command that a sentence mentions exists, with the options that it is given', () => {
  const program = silentProgram();
  function exists(words, command = program) {
    const child = command.commands.find((each) => each.name() === words[0]);
    if (child) return exists(words.slice(1), child);
    // A group, such as drift, stands for its default command.
    const options = [program, command, ...command.commands].flatMap((each) => each.options);
    const flags = ['--help', ...options.map(({ long }) => long)];
    const isUnknownChild = command.commands.length > 0 && /^[a-z]/.test(words[0] ?? '');
    return !isUnknownChild && words.every((word) => !word.startsWith('--') || flags.includes(word));
  }
  const groups = program.commands.filter(({ commands }) => commands.length > 0).map((each) => each.name());
  const names = program.commands.map((each) => each.name());
  // A sentence often leaves out the program's name, as in `op show` or `resume --from`.
  const isShort = (words) =>
    groups.includes(words[0]) || (names.includes(words[0]) && words.some((word) => word.startsWith('--')));
  const mentioned = [
    ...[...pages, 'CHANGELOG.md'].flatMap((page) =>
      [...read(page).matchAll(/`(?:npx )?tenure ([^`]+)`/g)].map(([, line]) => line),
    ),
    ...mentions.filter((text) => /^[a-z]+ [^{]*$/.test(text) && isShort(text.split(/\s+/))),
  ];

  expect(['op aprove', 'destroy NAME --force'].filter((line) => exists(line.split(' ')))).toEqual([]);
  expect(mentioned.filter((line) => !exists(line.split(/\s+/)))).toEqual([]);
});

test('every option that a sentence mentions by itself exists', () => {
  const flagsOf = (command) => [
    ...command.options.map(({ long }) => long),
    ...command.commands.flatMap(flagsOf),
  ];
  const flags = ['--help', ...flagsOf(silentProgram())];
  // These pages are about the project's own scripts.
  const mentioned = pages
    .filter((page) => !/performance|reliability/.test(page))
    .flatMap((page) => [...read(page).matchAll(/`(--[a-z-]+)/g)].map(([, flag]) => flag));

  expect(mentioned).toContain('--dry-run');
  expect(mentioned.filter((flag) => !flags.includes(flag))).toEqual([]);
});

test('the examples of the TypeScript client run', async () => {
  const tenure = await startTenure();
  await tenure.provision(vApp(['web'], { name: 'shop' }));
  await tenure.api.put('/v1/schedules/office-hours', {
    timeZone: 'UTC',
    rules: [{ days: 'daily', stop: '19:00' }],
  });
  const [first, ...others] = blocksIn('docs/reference/client.md', 'ts');
  // The later examples use the first one's client, and one of them destroys the deployment.
  const destroys = (block) => Number(block.includes("'destroy'"));
  const blocks = others.toSorted((a, b) => destroys(a) - destroys(b)).map((block) => `{${block}}`);
  const source = first.replace(/^import .*/, '') + blocks.join('\n');
  const names = { ...tenure.service, bearer, TenureClient, console: { log: String, table: String } };
  const AsyncFunction = (async () => undefined).constructor;

  await new AsyncFunction('{ url, token, bearer, TenureClient, console }', source)(names);

  expect((await tenure.deployment('shop')).tags).toEqual({ env: 'live' });
  expect((await tenure.api.get('/v1/schedules/office-hours')).body.enforce).toBe(true);
  expect((await tenure.api.get('/v1/deployments/shop/operations')).body.items[0].action).toBe('destroy');
});

test.each([
  ['docs/reference/files.md', ActionRequest],
  ['docs/reference/hooks.md', HookAnswer],
])('the JSON in %s is valid', (page, schema) => {
  const [example] = blocksIn(page, 'json').map((text) => JSON.parse(text));

  expect(validate(schema, example)).toMatchObject(example);
});

test.each(documents.filter(([, document]) => document.endpoint))(
  'the spec in %s provisions',
  async (where, document) => {
    const tenure = await startTenure();
    const spec = document.template?.file ? readSpec(where).value : document;

    expect((await tenure.provision(spec)).status).toBe('ready');
  },
);

test.each(documents.filter(([, document]) => document.endpoints))(
  'the configuration in %s is valid',
  (_, config) => {
    expect(Object.keys(validate(ConfigFile, config).endpoints)).toEqual(Object.keys(config.endpoints));
  },
);

test.each(
  documents.filter(
    ([, document]) =>
      !['endpoint', 'endpoints', 'steps', 'spec', 'offering', 'hooks'].some((field) => field in document),
  ),
)('the schedule in %s is valid', (_, schedule) => {
  expect(validate(Schedule, schedule)).toEqual(schedule);
});

test.each(documents.filter(([, document]) => document.hooks))('the hooks in %s are valid', (_, { hooks }) => {
  expect(validate(Hooks, hooks)).toHaveLength(hooks.length);
});

test.each(documents.filter(([, document]) => document.steps))('the rollout in %s is valid', (_, rollout) => {
  expect(validate(RolloutRequest, rollout)).toEqual(rollout);
});

test.each(documents.filter(([, document]) => document.spec))(
  'the offering in %s provisions',
  async (_, offering) => {
    const tenure = await startTenure();
    const [[, file]] = documents.filter(([, document]) => document.offering);
    const inputs = offering.inputs.cpus && file.offering.inputs;

    expect((await tenure.api.put(`/v1/offerings/${file.offering.name}`, offering)).status).toBe(200);
    expect(await tenure.provision({ ...file, offering: { ...file.offering, inputs } })).toMatchObject({
      status: 'ready',
      failure: null,
    });
  },
);

test('the simulator takes the documented settings', async () => {
  const { sim } = await startTenure();
  const [[, settings]] = blocksOf('json').filter(([where]) =>
    where.startsWith('docs/reference/simulator.md'),
  );

  await expect(sim.set(JSON.parse(settings))).resolves.toBeUndefined();
});

test('every route and remedy is documented', () => {
  const missingFrom = (page, names) => names.filter((name) => !read(page).includes(`\`${name}\``));

  expect(
    missingFrom(
      'docs/reference/api.md',
      routes.map(({ method, path }) => `${method} ${path}`),
    ),
  ).toEqual([]);
  expect(
    missingFrom(
      'docs/reference/api.md',
      Remedy.options.map(({ shape }) => shape.kind.value),
    ),
  ).toEqual([]);
});
