import type { Command } from 'commander';
import { bearer, TenureClient } from '../client/index.ts';
import { isLoopback } from '../model/address.ts';
import { UsageError } from './exit.ts';
import { runningServices } from './running-services.ts';
import type { Terminal } from './terminal.ts';

interface GlobalOptions {
  url?: string;
  token?: string;
  auth?: 'token' | 'iam';
  json?: boolean;
}

/** What a command that talks to the service works with. */
export interface Session {
  terminal: Terminal;
  client: TenureClient;
  json: boolean;
}

export async function openSession(terminal: Terminal, command: Command): Promise<Session> {
  const options = command.optsWithGlobals<GlobalOptions>();
  return { terminal, client: await connect(terminal, options), json: options.json ?? false };
}

/** Prints the API's object, or what `render` makes of it. */
export function present<Value>(
  { terminal, json }: Session,
  value: Value,
  render: (value: Value) => string,
): void {
  if (json) terminal.printJson(value);
  else terminal.print(render(value));
}

async function connect(terminal: Terminal, options: GlobalOptions): Promise<TenureClient> {
  const { env } = terminal;
  const given = options.url ?? env.TENURE_URL;
  const running = runningServices(env).filter(({ url }) => !given || url === given.replace(/\/+$/, ''));
  const url = given ?? running[0]?.url;
  if (!url)
    throw new UsageError('No service was found. Give --url or TENURE_URL, or start one with: tenure local');
  if (!given && running.length > 1)
    terminal.say(`Several local services are running. Using the newest, ${url}.`);
  checkAddress(url);

  if (options.auth === 'iam') {
    const { iam } = await import('../client/iam.ts');
    return new TenureClient(url, iam({ region: env.AWS_REGION ?? env.AWS_DEFAULT_REGION }));
  }
  const token = (options.token ?? env.TENURE_TOKEN ?? running[0]?.token)?.trim();
  if (!token)
    throw new UsageError(`There is no token for ${url}. Give --token or TENURE_TOKEN, or use --auth iam.`);
  return new TenureClient(url, bearer(token));
}

function checkAddress(url: string): void {
  const { protocol, hostname = '' } = URL.parse(url) ?? {};
  if (protocol === 'https:' || (protocol === 'http:' && isLoopback(hostname))) return;
  throw new UsageError(`"${url}" is not an https address. Plain http is allowed only on loopback.`);
}
