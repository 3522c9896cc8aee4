import { readConfig } from '../../files/config.ts';
import { JumpingClock } from '../../local/clock.ts';
import { startLocal } from '../../local/index.ts';
import { signInLink } from '../../model/web-console.ts';
import { announce } from '../running-services.ts';
import { facts } from '../show/format.ts';
import type { Terminal } from '../terminal.ts';
import { explainStartFailure, logTo, whenStopped } from './serving.ts';

interface Options {
  config: string;
  data: string;
  port: number;
  clock?: number;
  json?: boolean;
}

export async function runLocal(terminal: Terminal, options: Options): Promise<void> {
  const { data, port } = options;
  // LevelDB makes files of its own, and takes no mode for them.
  process.umask(0o077);
  const config = readConfig(options.config).value;
  const clock = options.clock === undefined ? undefined : new JumpingClock(options.clock);
  const service = await startLocal({
    config,
    data,
    port,
    clock,
    log: logTo(terminal),
    ticksInBackground: true,
  }).catch(explainStartFailure);
  const stopped = whenStopped();
  const withdraw = announce(service, terminal.env);

  const { url, token, stepFunctions } = service;
  if (options.json) {
    terminal.print(JSON.stringify({ url, token, stepFunctions }));
  } else {
    const endpoints = config.endpoints.map(({ name }) => name).join(', ');
    terminal.print(
      facts(terminal.colors, {
        Console: signInLink(url, token),
        Tenure: url,
        Token: token,
        Endpoints: endpoints,
        Data: data,
      }),
    );
    terminal.print('\nOther tenure commands on this machine find it by themselves. Stop it with Ctrl-C.');
  }

  const failure = await Promise.race([stopped, service.broken]);
  withdraw();
  if (!failure)
    terminal.say('Stopping, once the calls under way are answered. Operations resume at the next start.');
  await service.close();
  if (failure) throw failure;
}
