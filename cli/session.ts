import type { Command } from 'commander';
import { ApiError, bearer, type Deployment, TenureClient } from '../client/index.ts';
import { UsageError } from './exit.ts';
import { renewing } from './login/renewing.ts';
import { SavedLogins } from './login/saved.ts';
import { findService } from './service.ts';
import type { Terminal } from './terminal.ts';

interface GlobalOptions {
  url?: string;
  token?: string;
  auth?: 'token' | 'iam';
  json?: boolean;
  format?: 'table' | 'csv';
  override?: string;
}

/** What a command that talks to the service works with. */
export interface Session {
  terminal: Terminal;
  client: TenureClient;
  json: boolean;
  /** A list is wanted as CSV. */
  csv?: boolean;
}

export async function openSession(terminal: Terminal, command: Command): Promise<Session> {
  const options = command.optsWithGlobals<GlobalOptions>();
  const client = await connect(terminal, options);
  client.override = options.override;
  return { terminal, client, json: options.json ?? false, csv: options.format === 'csv' };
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

export function findDeployment({ client }: Session, name: string): Promise<Deployment | undefined> {
  return client.deployment(name).catch((error: unknown) => {
    if (error instanceof ApiError && error.problem.code === 'not-found') return undefined;
    throw error;
  });
}

async function connect(terminal: Terminal, options: GlobalOptions): Promise<TenureClient> {
  const { env } = terminal;
  const { url, login, localToken } = findService(terminal, options);
  if (options.auth === 'iam') {
    const { iam } = await import('../client/iam.ts');
    return new TenureClient(url, iam({ region: env.AWS_REGION ?? env.AWS_DEFAULT_REGION }));
  }
  const given = options.token ?? env.TENURE_TOKEN;
  if (login && given === undefined) return new TenureClient(url, renewing(new SavedLogins(env), login));
  const token = (given ?? localToken)?.trim();
  if (token) return new TenureClient(url, bearer(token));
  throw new UsageError(
    `There is no token for ${url}. Run tenure login, give --token or TENURE_TOKEN, or use --auth iam.`,
  );
}
