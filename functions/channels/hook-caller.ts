// Calls a hook, as a signed webhook or as a Lambda function.
import { InvokeCommand, type LambdaClient } from '@aws-sdk/client-lambda';
import * as z from 'zod';
import { type HookReply, LARGEST_ANSWER_BYTES } from '../../model/hooks.ts';
import type { HookCaller } from '../lifecycle/ports/hooks.ts';
import type { ReadCredentials } from '../lifecycle/ports/infrastructure.ts';
import { addressIn, headersIn, send, signatureHeaders, TIMEOUT_MS } from './webhooks.ts';

/** What a function behind a URL returns, so that one handler can serve both ways. */
const HttpResult = z.object({ statusCode: z.int(), body: z.string().default('') });

/** Stops reading at the limit, so that an endless answer cannot use up the function's memory. */
async function bodyOf({ body }: Response): Promise<string | undefined> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of (body as ReadableStream<Uint8Array> | null) ?? []) {
    if ((length += chunk.length) > LARGEST_ANSWER_BYTES) return undefined;
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

async function invoke(
  lambda: Pick<LambdaClient, 'send'>,
  FunctionName: string,
  Payload: string,
): Promise<HookReply> {
  const result = await lambda.send(new InvokeCommand({ FunctionName, Payload }), {
    requestTimeout: TIMEOUT_MS,
    abortSignal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (result.FunctionError) throw new Error('its function failed, and that function’s log has the cause');
  const bytes = result.Payload ?? new Uint8Array();
  if (bytes.length > LARGEST_ANSWER_BYTES) return { status: 200 };
  const text = new TextDecoder().decode(bytes);
  const { statusCode = 200, body = text } = HttpResult.safeParse(JSON.parse(text || 'null')).data ?? {};
  return { status: statusCode, body };
}

export function hookCaller(
  apiUrl: () => string,
  lambda: Pick<LambdaClient, 'send'>,
  readCredentials: ReadCredentials,
): HookCaller {
  return {
    apiUrl,
    async call({ webhook, lambda: arn = '', headers }, message, signingSecret) {
      const body = JSON.stringify(message);
      if (!webhook) return invoke(lambda, arn, body);
      const response = await send(await addressIn(webhook, readCredentials), body, {
        ...(await headersIn(headers, readCredentials)),
        ...signatureHeaders(await signingSecret(), message.id, body),
      });
      return {
        status: response.status,
        body: await bodyOf(response),
        retryAfter: response.headers.get('retry-after') ?? undefined,
      };
    },
  };
}
