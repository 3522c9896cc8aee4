import { run } from '../../cli/program.ts';
import { Terminal } from '../../cli/terminal.ts';
import { browse } from './identity-provider.ts';

/** Runs commands for someone whose files are in `home`, and who opens any address that a command asks her to. */
export const laptop =
  (home) =>
  async (line, visit = browse) => {
    const result = { out: '', err: '' };
    const visits = [];
    const out = { write: (text) => (result.out += text) };
    const err = {
      write(text) {
        result.err += text;
        const address = /^ {2}(http\S+)$/m.exec(text)?.[1];
        if (address) visits.push(visit(address));
      },
    };
    const code = await run(line.split(' '), new Terminal(out, err, { XDG_STATE_HOME: home }));
    await Promise.all(visits);
    return { code, ...result };
  };
