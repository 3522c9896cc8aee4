import { Webhook } from 'standardwebhooks';
import { messageOf } from '../../model/problem.ts';

const TIMEOUT_MS = 10_000;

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
