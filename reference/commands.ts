// The page of commands, from their help.
import type { Command, Option } from 'commander';
import { buildProgram } from '../cli/program.ts';
import { Terminal } from '../cli/terminal.ts';
import { code, page, table } from './markdown.ts';

/** An option that this many commands have, with the same meaning, is explained once. */
const SHARED_BY = 5;

/** These arguments mean the same wherever they stand, which the page says once. */
const OBVIOUS = /^the (deployment|endpoint|operation|rollout|team|(offering|schedule|hook)’s name)$/;

const sentence = (text: string) =>
  text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith('.') ? '' : '.');
const pathOf = (command: Command): string =>
  `${command.parent ? `${pathOf(command.parent)} ` : ''}${command.name()}`;
const runnable = (command: Command): Command[] =>
  command.commands.flatMap((child) => [
    ...(child.commands.length === 0 || child.registeredArguments.length > 0 ? [child] : []),
    ...runnable(child),
  ]);

export function commandsPage(): string {
  const silent = { write: () => undefined };
  const program = buildProgram(new Terminal(silent, silent, {}));
  const help = program.createHelp();
  const optionsOf = (command: Command) => command.options.filter(({ hidden }) => !hidden);
  const rowOf = (option: Option) => [code(option.flags), sentence(help.optionDescription(option))];
  const keyOf = (option: Option) => rowOf(option).join();
  const commands = runnable(program);
  const rows = commands.flatMap(optionsOf).map(keyOf);
  const isShared = (option: Option) => rows.filter((row) => row === keyOf(option)).length >= SHARED_BY;
  const shared = new Map(
    commands
      .flatMap(optionsOf)
      .filter(isShared)
      .map((each) => [keyOf(each), rowOf(each)]),
  );

  // A refresh has no options but those that every action has.
  const ofActions = commands
    .filter((command) => command.name() === 'refresh')
    .flatMap(optionsOf)
    .map(keyOf);
  const sharedTable = (isOfActions: boolean) =>
    table(
      ['Option', 'Meaning'],
      [...shared].filter(([key]) => ofActions.includes(key) === isOfActions).map(([, row]) => row),
    );

  const sections = commands.map((command) => {
    const own = [
      ...command.registeredArguments
        .filter(({ description }) => description && !OBVIOUS.test(description))
        .map((argument) => [code(argument.name()), sentence(help.argumentDescription(argument))]),
      ...optionsOf(command)
        .filter((option) => !isShared(option))
        .map(rowOf),
    ];
    const isAction = ofActions.every((key) => optionsOf(command).map(keyOf).includes(key));
    const others = optionsOf(command)
      .filter((option) => isShared(option) && !(isAction && ofActions.includes(keyOf(option))))
      .map(({ long = '' }) => code(long));
    if (isAction) others.unshift('[an action’s options](#an-actions-options)');
    const usage = command
      .usage()
      .replace(/\[options\]|\[command\]/g, '')
      .trim();
    return [
      `## ${code(`${pathOf(command)} ${usage}`.trim())}`,
      sentence(command.description()) + (others.length > 0 ? ` Takes ${others.join(', ')}.` : ''),
      own.map(([name = '', meaning = '']) => `- ${name}: ${meaning}`).join('\n'),
    ]
      .filter(Boolean)
      .join('\n\n');
  });
  return page(
    'Commands',
    'the help texts in cli/',
    'This page has what `--help` prints for each command. [Using the command line](cli.md) explains what they have in common. A `name` is a deployment’s name, unless the command says otherwise.',
    `## Options of every command\n\n${table(['Option', 'Meaning'], optionsOf(program).map(rowOf))}`,
    `## An action’s options\n\nSome other commands have a few of these too.\n\n${sharedTable(true)}`,
    `## Other shared options\n\n${sharedTable(false)}`,
    ...sections,
  );
}
