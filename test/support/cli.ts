import { run } from '../../cli/program.ts';
import { Terminal } from '../../cli/terminal.ts';
import { temporaryFolder } from './cleanup.ts';

/**
 * Runs a command line in this process against a started Tenure, whose clock moves while it waits.
 * `answer` is what a person types, or a function that does something meanwhile and then answers.
 */
export async function tenureCommand(tenure, args, { env = {}, answer = undefined, clockRuns = true } = {}) {
  const result = { code: undefined, out: '', err: '' };
  const stream = (name) => ({ write: (text) => (result[name] += text) });
  const reply = typeof answer === 'function' ? answer : () => answer;
  const ask = answer && (async (question) => ((result.err += question), reply()));
  const { url, token } = tenure.service;
  const environment = { TENURE_URL: url, TENURE_TOKEN: token, XDG_STATE_HOME: temporaryFolder(), ...env };

  const running = run(args, new Terminal(stream('out'), stream('err'), environment, ask)).then(
    (code) => (result.code = code),
  );
  while (clockRuns && result.code === undefined) {
    // Slowly enough that the command sees each wait.
    await Promise.race([running, new Promise((resolve) => setTimeout(resolve, 250))]);
    await tenure.idle();
    if (tenure.clock.nextWake < Infinity) tenure.clock.jumpTo(tenure.clock.nextWake);
  }
  await running;
  return result;
}

/** Runs lines of words, as the administrator or as whoever has `token`. */
export function commandsOf(tenure, token = tenure.service.token) {
  return (line, how = {}) => tenureCommand(tenure, line.split(' '), { env: { TENURE_TOKEN: token }, ...how });
}
