// Writes a platform's traffic as HAR 1.2, with what is private taken out.
import type { WireRequest, WireResponse } from '../../functions/platforms/transport.ts';
import { type Change, PLAIN_TEXT, rewriteBody } from './fields.ts';

export interface Exchange {
  startedAt: string;
  milliseconds: number;
  request: WireRequest;
  /** Or why none came. */
  response: WireResponse | string;
}

/** Those that an adapter reads or that shape an answer. Cookies and Authorization are left out with all the rest. */
const keptHeaders =
  /^(accept|content-type|location|link|retry-after|etag)$|asyncoperation|ratelimit|token|request-id/i;

type Headers = Record<string, string | undefined>;

function headerOf(headers: Headers, wanted: string): string | undefined {
  return Object.entries(headers).find(([name]) => name.toLowerCase() === wanted)?.[1];
}

function partsOf({ headers, body = '' }: { headers: Headers; body?: string }, change: Change) {
  const mimeType = headerOf(headers, 'content-type') ?? '';
  const text = body && rewriteBody(body, mimeType, change);
  const kept = Object.entries(headers).filter(([name]) => keptHeaders.test(name));
  return {
    common: {
      httpVersion: 'HTTP/1.1',
      cookies: [],
      headers: kept.map(([name, value = '']) => ({ name, value: change(name, value) })),
      headersSize: -1,
      bodySize: -1,
    },
    content: { mimeType, text },
  };
}

export function entryOf({ startedAt, milliseconds, request, response }: Exchange, changeAt: Change) {
  const { pathname } = new URL(request.url);
  const change: Change = (path, value) => changeAt(path, value, `${request.method} ${pathname}`);
  // Browsers, too, write a request that got no answer with the status 0.
  const answer = typeof response === 'string' ? { status: 0, headers: {}, body: '' } : response;
  const [sent, got] = [partsOf(request, change), partsOf(answer, change)];
  return {
    startedDateTime: startedAt,
    time: milliseconds,
    request: {
      method: request.method,
      url: change('url', request.url),
      queryString: [],
      ...sent.common,
      ...(request.body && { postData: sent.content }),
    },
    response: {
      status: answer.status,
      statusText: typeof response === 'string' ? change(PLAIN_TEXT, response) : '',
      ...got.common,
      content: { size: Buffer.byteLength(got.content.text), ...got.content },
      redirectURL: '',
    },
    cache: {},
    timings: { send: 0, wait: milliseconds, receive: 0 },
  };
}
