// The HTTP client that adapters share. It sorts failures into refused, try later and outcome unknown.
import type * as z from 'zod';
import type { Endpoint } from '../../model/config.ts';
import { Refusal } from '../../model/problem.ts';
import { formatPath } from '../../model/validate.ts';
import { sentence } from '../../model/wording.ts';
import { OutcomeUnknown, TryLater } from '../lifecycle/ports/adapter.ts';
import type { Clock } from '../lifecycle/ports/infrastructure.ts';
import { secondsAskedFor } from '../rules/time.ts';
import { gatewayReason } from './gateway.ts';
import { NO_TUNNEL } from './proxy.ts';
import { NoAnswer, TOO_LARGE, type Transport, type WireRequest, type WireResponse } from './transport.ts';

export type Query = Record<string, string | number | boolean | undefined>;

export interface HttpRequest {
  method: WireRequest['method'];
  /** From the endpoint's address. Build it with `path`. */
  path: string;
  query?: Query;
  headers?: Record<string, string>;
  body?: string;
  /** Marks a request that changes something. It is never sent after this time, nor sent twice. */
  sendBy?: string;
}

const neverConnected = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', NO_TUNNEL];
const untrusted = /CERT|UNABLE_TO_VERIFY|ERR_TLS_/;
const LONGEST_RETRY_AFTER_SECONDS = 600;
/** Parsing XML takes up to 1 KB for each, however short it is, and a function that calls a platform has 512 MB. */
export const MOST_XML_NODES = 250_000;

/** A template tag that keeps each value inside its own path segment. */
export function path(parts: TemplateStringsArray, ...values: string[]): string {
  if (values.some((value) => /^\.{0,2}$/.test(value)))
    throw new Refusal('invalid-input', 'An id is empty or only dots.');
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/** A 429. The answer may say whether it is about the whole endpoint. */
export class Throttled extends TryLater {
  constructor(
    message: string,
    retryAfterSeconds: number | undefined,
    readonly response: WireResponse,
  ) {
    super('busy', message, retryAfterSeconds);
  }
}

export class Http {
  constructor(
    readonly endpoint: Endpoint,
    private readonly transport: Transport,
    private readonly clock: Clock,
  ) {}

  get now(): string {
    return this.clock.now();
  }

  /** Only for spacing requests out. Waiting for work to end is the life cycle's affair. */
  pause(milliseconds: number): Promise<void> {
    return this.clock.sleep(milliseconds);
  }

  /** The same client, for another of the endpoint's addresses. */
  at(url: string): Http {
    return new Http({ ...this.endpoint, url }, this.transport, this.clock);
  }

  /** Answers with any response below 500 that is not a redirect or a request to slow down. */
  async send(request: HttpRequest): Promise<WireResponse> {
    const { name, url } = this.endpoint;
    const response = await this.exchange(request);
    if (hasTooManyNodes(response.body))
      throw this.tooLarge(
        request,
        `XML with more than ${MOST_XML_NODES.toLocaleString('en')} elements and attributes`,
      );
    const { status, headers } = response;
    const answered = `${url} answered ${status} to ${request.method} ${request.path}${reasonIn(response)}`;

    if (status === 429)
      throw new Throttled(`${url} asks for fewer requests.`, this.retryAfter(response), response);
    if (status >= 500 || status === 408) throw this.unusable(request, answered, this.retryAfter(response));
    if (status >= 300 && status < 400) {
      if (request.sendBy) throw new OutcomeUnknown(answered);
      const target = headers.location?.split('?')[0] ?? 'elsewhere';
      throw new Refusal(
        'endpoint-misconfigured',
        `${answered} It redirects to ${target}; check the url of ${name}.`,
      );
    }
    return response;
  }

  /** Why the address gives no answer at all, if it gives none. Any status counts as one. */
  async knock(): Promise<NoAnswer | undefined> {
    try {
      const url = this.addressOf({ method: 'GET', path: '/' });
      await this.transport({ method: 'GET', url, headers: { Accept: '*/*' } });
      return undefined;
    } catch (error) {
      if (error instanceof NoAnswer) return error.code === TOO_LARGE ? undefined : error;
      throw error;
    }
  }

  /** Reads a JSON body. Proxies and maintenance pages answer 200 with other things. */
  json<Schema extends z.ZodType>(
    request: HttpRequest,
    { body }: WireResponse,
    schema: Schema,
  ): z.output<Schema> {
    const parsed = parseJson(body);
    const result = schema.safeParse(parsed);
    if (result.success) return result.data;
    const page = gatewayReason(body);
    const flaw =
      parsed === undefined
        ? `is not JSON${page ? `: ${sentence(page)}` : '.'}`
        : `has an unexpected ${formatPath(result.error.issues[0]?.path ?? []) || 'shape'}.`;
    throw this.unusable(
      request,
      `The answer of ${this.endpoint.url} to ${request.method} ${request.path} ${flaw}`,
    );
  }

  /** The error for an answer that says neither yes nor no. */
  unusable({ sendBy }: HttpRequest, message: string, retryAfterSeconds = 0): Error {
    return sendBy ? new OutcomeUnknown(message) : new TryLater('unavailable', message, retryAfterSeconds);
  }

  private tooLarge(request: HttpRequest, what: string): Error {
    return this.unusable(
      request,
      `The answer of ${this.endpoint.url} to ${request.method} ${request.path} is ${what}, which is more than Tenure reads.`,
    );
  }

  private async exchange(request: HttpRequest, mayRepeat = request.method === 'GET'): Promise<WireResponse> {
    const { name, url } = this.endpoint;
    const { method, headers = {}, body, sendBy } = request;
    if (sendBy && this.clock.now() >= sendBy)
      throw new TryLater('busy', 'There was no time left to send the request.');
    try {
      return await this.transport({ method, url: this.addressOf(request), headers, body });
    } catch (error) {
      if (!(error instanceof NoAnswer)) throw error;
      if (error.code === TOO_LARGE) throw this.tooLarge(request, error.message);
      if (mayRepeat && error.code === 'ECONNRESET') return this.exchange(request, false);
      if (untrusted.test(error.code)) {
        const advice = `Give the endpoint ${name} a caFile with the authority that signed it.`;
        throw new Refusal(
          'endpoint-misconfigured',
          `The certificate of ${url} is not trusted (${error.message}). ${advice}`,
        );
      }
      const message = `${url} is not answering (${error.message}).`;
      throw neverConnected.includes(error.code)
        ? new TryLater('unavailable', message)
        : this.unusable(request, message);
    }
  }

  private addressOf({ path, query = {} }: HttpRequest): string {
    const pairs = Object.entries(query).flatMap(([key, value]) =>
      value === undefined ? [] : [`${key}=${encodeURIComponent(value)}`],
    );
    return this.endpoint.url.replace(/\/+$/, '') + path + (pairs.length > 0 ? `?${pairs.join('&')}` : '');
  }

  /** In seconds, if the answer asks for a pause. */
  retryAfter({ headers }: WireResponse): number | undefined {
    return secondsAskedFor(headers['retry-after'], this.clock.now(), LONGEST_RETRY_AFTER_SECONDS);
  }
}

/** Counts start tags and attributes without parsing them. */
function hasTooManyNodes(body: string): boolean {
  if (body.length <= MOST_XML_NODES || !/^\s*</.test(body)) return false;
  const node = /<(?!\/)|=\s*["']/g;
  let count = 0;
  while (count <= MOST_XML_NODES && node.test(body)) count++;
  return count > MOST_XML_NODES;
}

/** Errors in JSON and in XML both have a field called message. */
function reasonIn({ body }: WireResponse): string {
  const message = gatewayReason(body) ?? /\bmessage"?\s*[=:]\s*"([^"]{1,500})/.exec(body.slice(0, 4000))?.[1];
  return message ? `: ${sentence(message)}` : '.';
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
