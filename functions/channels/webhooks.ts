import { Webhook } from 'standardwebhooks';
import * as z from 'zod';
import { type CredentialSource, SecureAddress } from '../../model/address.ts';
import { messageOf } from '../../model/problem.ts';
import type { ReadCredentials } from '../lifecycle/ports/infrastructure.ts';
import { NotTaken } from '../lifecycle/ports/notifiers.ts';

export const TIMEOUT_MS = 10_000;

/** As Standard Webhooks describes. The id is the same for every attempt. */
export function signatureHeaders(secret: string, id: string, body: string): Record<string, string> {
  // The receiver compares it with its own clock, so this is the real time even where ours has been moved.
  const now = new Date();
  return {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Webhook(secret).sign(id, now, body),
  };
}

const HeaderValues = z.record(
  z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/),
  z
    .string()
    .trim()
    .regex(/^[ -~]*$/),
);
const setByTenure =
  /^(webhook-(id|timestamp|signature)|content-(type|length)|host|connection|transfer-encoding)$/i;

/** They are checked here, since fetch would quote a value that it cannot send. */
export async function headersIn(
  source: CredentialSource | undefined,
  read: ReadCredentials,
): Promise<Record<string, string>> {
  if (!source) return {};
  const headers = HeaderValues.safeParse(await read(source)).data;
  if (!headers)
    throw new Error('its headers must be such as {"Authorization": "Bearer …"}, each one line of ASCII');
  const taken = Object.keys(headers).find((name) => setByTenure.test(name));
  if (taken) throw new Error(`its headers must leave out ${taken}, which Tenure sets`);
  return headers;
}

export async function addressIn(address: string | CredentialSource, read: ReadCredentials): Promise<string> {
  if (typeof address === 'string') return address;
  const url = z.object({ url: SecureAddress }).safeParse(await read(address)).data?.url;
  if (url) return url;
  throw new Error('its secret must be {"url": "https://…"}');
}

/** A redirect is not followed, since it could take the body elsewhere. */
export function send(url: string, body: string, headers: Record<string, string>): Promise<Response> {
  return fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body,
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: unknown) => {
    const { code } = ((error as Error).cause ?? {}) as { code?: string };
    throw new Error(`it is not answering (${code ?? messageOf(error).replaceAll(url, 'its address')})`);
  });
}

/** Only a 2xx counts. */
export async function post(
  url: string,
  body: string,
  headers: Record<string, string> = {},
): Promise<{ status: number }> {
  const response = await send(url, body, headers);
  await response.body?.cancel();
  const { ok, status } = response;
  if (!ok) throw new NotTaken(status, response.headers.get('retry-after') ?? undefined);
  return { status };
}
