// Which service a command talks to, and what this machine remembers of it.
import { isLoopback } from '../model/address.ts';
import { UsageError } from './exit.ts';
import { type Login, SavedLogins } from './login/saved.ts';
import { runningServices } from './running-services.ts';
import type { Terminal } from './terminal.ts';

interface Service {
  url: string;
  login?: Login;
  /** The token of a `tenure local` that runs there. */
  localToken?: string;
}

export function givenUrl({ env }: Terminal, options: { url?: string }): string | undefined {
  return (options.url ?? env.TENURE_URL)?.replace(/\/+$/, '');
}

export function findService(terminal: Terminal, options: { url?: string }): Service {
  const [logins, running] = [new SavedLogins(terminal.env).all(), runningServices(terminal.env)];
  const known = [...logins, ...running].sort((a, b) => b.startedAt - a.startedAt);
  const given = givenUrl(terminal, options);
  const url = given ?? known[0]?.url;
  if (!url)
    throw new UsageError('No service was found. Give --url or TENURE_URL, or start one with: tenure local');
  const isIt = (service: { url: string }) => service.url === url;
  if (!given && !known.every(isIt)) terminal.say(`Several services are known. Using the newest, ${url}.`);
  checkAddress(url);
  return { url, login: logins.find(isIt), localToken: running.find(isIt)?.token };
}

function checkAddress(url: string): void {
  const { protocol, hostname = '' } = URL.parse(url) ?? {};
  if (protocol === 'https:' || (protocol === 'http:' && isLoopback(hostname))) return;
  throw new UsageError(`"${url}" is not an https address. Plain http is allowed only on loopback.`);
}
