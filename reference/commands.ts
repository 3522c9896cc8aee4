// The page of commands, from their help.
import type { Command, Option } from 'commander';
import { buildProgram } from '../cli/program.ts';
import { Terminal } from '../cli/terminal.ts';
import { code, page, table } from './markdown.ts';

/** An option that this many commands have, with the same meaning, is explained once. */
const SHARED_BY = 5;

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
  const commands = runnable(program);
  const rows = commands.flatMap(optionsOf).map((option) => rowOf(option).join());
  const isShared = (option: Option) => rows.filter((row) => row === rowOf(option).join()).length >= SHARED_BY;
  const shared = new Map(
    commands
      .flatMap(optionsOf)
      .filter(isShared)
      .map((each) => [rowOf(each).join(), rowOf(each)]),
  );

  const sections = commands.map((command) => {
    const own = [
      ...command.registeredArguments
        .filter(({ description }) => description)
        .map((argument) => [code(argument.name()), sentence(help.argumentDescription(argument))]),
      ...optionsOf(command)
        .filter((option) => !isShared(option))
        .map(rowOf),
    ];
    const others = optionsOf(command)
      .filter(isShared)
      .map(({ long = '' }) => code(long));
    return [
      `## ${pathOf(command)}`,
      `${code(`${pathOf(command)} ${command.usage().replace(' [command]', '')}`)}: ${sentence(command.description())}`,
      own.length > 0 && table(['Takes', 'Meaning'], own),
      others.length > 0 && `It also takes ${others.join(', ')}.`,
    ]
      .filter(Boolean)
      .join('\n\n');
  });
  return page(
    'Commands',
    'the help texts in cli/',
    'This page has what `--help` prints for each command. [Using the command line](cli.md) explains what they have in common.',
    `## Options of every command\n\n${table(['Option', 'Meaning'], optionsOf(program).map(rowOf))}`,
    `## Options of many commands\n\n${table(['Option', 'Meaning'], [...shared.values()])}`,
    ...sections,
  );
}
