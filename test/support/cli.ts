import { setTimeout } from 'node:timers/promises';
import { run } from '../../cli/program.ts';
import { Terminal } from '../../cli/terminal.ts';
import { temporaryFolder } from './cleanup.ts';

/**
 * Runs a command line in this process against a started Tenure, whose clock moves while it waits.
 * `answer` is what a person types, or a function that does something meanwhile and then answers.
 */
export async function tenureCommand(
  tenure,
  args,
  { env = {}, answer = undefined, clockRuns = true, pause = undefined } = {},
) {
  const result = { code: undefined, out: '', err: '' };
  const stream = (name) => ({ write: (text) => (result[name] += text) });
  const reply = typeof answer === 'function' ? answer : () => answer;
  const ask = answer && (async (question) => ((result.err += question), reply()));
  const { url, token } = tenure.service;
  const environment = { TENURE_URL: url, TENURE_TOKEN: token, XDG_STATE_HOME: temporaryFolder(), ...env };

  const terminal = new Terminal(stream('out'), stream('err'), environment, ask);
  if (clockRuns) terminal.pause = pause ?? pauseOnClockOf(tenure);
  result.code = await run(args, terminal);
  return result;
}

/** Ends a wait only after the command has polled during it, so that the command sees each one. */
export function pauseOnClockOf(tenure) {
  const { clock } = tenure;
  let seen;
  return async (milliseconds) => {
    await tenure.idle();
    if (clock.nextWake === Infinity && seen === Infinity) await setTimeout(milliseconds);
    else if (clock.nextWake === seen) clock.jumpTo(seen);
    await tenure.idle();
    seen = clock.nextWake;
  };
}

/** Runs lines of words, as the administrator or as whoever has `token`. */
export function commandsOf(tenure, token = tenure.service.token) {
  return (line, how = {}) => tenureCommand(tenure, line.split(' '), { env: { TENURE_TOKEN: token }, ...how });
}
