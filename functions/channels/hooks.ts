import { createHmac } from 'node:crypto';
import { messageOf } from '../../model/problem.ts';

const TIMEOUT_MS = 10_000;

/** As Standard Webhooks describes. The id is the same for every attempt. */
export function signatureHeaders(secret: string, id: string, body: string): Record<string, string> {
  // The receiver compares it with its own clock, so this is the real time even where ours has been moved.
  const timestamp = Math.floor(Date.now() / 1000);
  const key = Buffer.from(secret.replace(/^whsec_/, ''), 'base64');
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  return { 'webhook-id': id, 'webhook-timestamp': String(timestamp), 'webhook-signature': `v1,${signature}` };
}

/** Only a 2xx counts. A redirect is not followed, since it could take the event elsewhere. */
export async function post(url: string, body: string, headers: Record<string, string> = {}): Promise<void> {
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body,
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: unknown) => {
    const { code } = ((error as Error).cause ?? {}) as { code?: string };
    throw new Error(`it is not answering (${code ?? messageOf(error).replaceAll(url, 'its address')})`);
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`it answered ${response.status}`);
}
