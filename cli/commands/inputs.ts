// The commands that pass inputs to the platform.
import type { Command } from 'commander';
import { readDocument } from '../../files/document.ts';
import { Inputs } from '../../model/fields.ts';
import { actionCommand, runAction } from '../action.ts';
import { UsageError } from '../exit.ts';
import { inputPairs, machineOption, restartOption } from '../options.ts';
import { type Selection, selectionIn } from '../selecting.ts';
import type { Terminal } from '../terminal.ts';

interface Options {
  input?: Inputs;
  inputsFile?: string;
  machine?: string[];
  allowDataLoss?: boolean;
  allowRestart?: boolean;
}

export function addInputCommands(program: Command, terminal: Terminal): void {
  const withInputs = (command: Command) =>
    command
      .option('--input <name=value>', 'one input (repeatable)', inputPairs)
      .option('--inputs-file <file>', 'inputs in YAML or JSON, where ${env:NAME} is filled in');
  const inputsOf = ({ input, inputsFile }: Options) => ({
    ...(inputsFile && readDocument(inputsFile, Inputs, terminal.env).value),
    ...input,
  });

  withInputs(actionCommand(program, 'update', 'change the inputs of a catalog or blueprint deployment'))
    .option('--allow-data-loss', 'go ahead even if the update could delete a disk')
    .addOption(restartOption())
    .action((_, options: Options, command: Command) => {
      const [inputs, { allowDataLoss, allowRestart }] = [inputsOf(options), options];
      if (Object.keys(inputs).length === 0) throw new UsageError('Give --input or --inputs-file.');
      return runAction(
        terminal,
        command,
        { action: 'update-inputs', inputs, allowDataLoss, allowRestart },
        allowDataLoss ? 'Risk dropping disks of' : undefined,
      );
    });

  withInputs(
    actionCommand(program, 'run', 'run one of the platform’s own actions, as tenure show lists them'),
  )
    .argument('[action]', 'the action’s id or name')
    .addOption(machineOption())
    .action(
      (
        first: string | undefined,
        second: string | undefined,
        options: Options & Selection,
        command: Command,
      ) => {
        // With a selector there is no deployment's name, so the action comes first.
        const name = selectionIn(options) ? (second ?? command.args.shift()) : second;
        if (!first || !name) throw new UsageError('Name the deployment, and then the action.');
        return runAction(
          terminal,
          command,
          {
            action: 'run',
            name,
            inputs: inputsOf(options),
            machines: options.machine,
          },
          { ifItLosesData: `Run ${name} on` },
        );
      },
    );
}
