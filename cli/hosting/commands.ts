// The service and the simulator are large, so each is loaded only by the command that runs it.
import type { Command } from 'commander';
import { instant, portNumber, wholeNumber } from '../options.ts';
import type { Terminal } from '../terminal.ts';

export type RunCommand = (args: string[]) => Promise<number>;

export function addHosting(program: Command, terminal: Terminal, run: RunCommand): void {
  program
    .command('demo')
    .description('start the simulator and the service, and give a tour')
    .option('--once', 'exit after the tour')
    .action(async (_, command: Command) =>
      (await import('./demo.ts')).runDemo(terminal, command.opts(), run),
    );

  program
    .command('local')
    .description('run the service on this machine, without AWS')
    .option('--config <file>', 'the configuration', 'tenure.yaml')
    .option('--data <folder>', 'where the table and its key are kept', '.tenure')
    .option('--port <number>', 'the port to listen on; 0 picks a free one', portNumber, 7411)
    .option('--clock <time>', 'start the clock at this time, and let /_local/clock move it', instant)
    .action(async (_, command: Command) =>
      (await import('./local.ts')).runLocal(terminal, command.optsWithGlobals()),
    );

  program
    .command('sim')
    .description('run the simulated platforms')
    .option('--port <number>', 'the port for the control routes; 0 picks a free one', portNumber, 0)
    .option('--task-ms <number>', 'how long one platform task takes', wholeNumber, 1000)
    .option('--clock <time>', 'start the clock at this time', instant)
    .option('--tls', 'serve the platforms over https, with a certificate of their own')
    .option('--config-out <file>', 'write a configuration for tenure local')
    .action(async (_, command: Command) =>
      (await import('./sim.ts')).runSim(terminal, command.optsWithGlobals()),
    );
}
