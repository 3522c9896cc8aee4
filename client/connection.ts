// How requests reach Tenure, and what comes back when they fail.
import type { Page } from '../model/api.ts';
import { messageOf, type Problem } from '../model/problem.ts';

const TIMEOUT_MS = 60_000;
export const LONGEST_PAGE = 200;
/** All headers together may have 8,000 bytes at a private API, and 10,240 at a public one. */
const LONG_TOKEN_BYTES = 7000;

export interface OutgoingRequest {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body?: string;
}

/** How requests prove who sends them. */
export interface Authentication {
  prefix: string;
  /** The headers to send, including the request's own. */
  headersFor(request: OutgoingRequest): Record<string, string> | Promise<Record<string, string>>;
  /** Hears of the headers that got a 401. If it has better ones to give, the request is sent once more. */
  afterRefusal?(headers: Record<string, string>): boolean;
}

export function bearer(token: string): Authentication {
  return { prefix: '/v1', headersFor: ({ headers }) => ({ ...headers, authorization: `Bearer ${token}` }) };
}

/** Enough only for `signIn`. */
export const anonymous: Authentication = { prefix: '/v1', headersFor: ({ headers }) => headers };

/** Tenure answered with a problem. */
export class ApiError extends Error {
  override readonly name = 'ApiError';

  constructor(
    readonly problem: Problem,
    /** Set if a platform has asked for a pause. */
    readonly retryAfterSeconds?: number,
  ) {
    super(problem.detail);
  }
}

/** No answer came from Tenure itself. `status` is set when something in front of it answered. */
export class ConnectionError extends Error {
  override readonly name = 'ConnectionError';

  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

export interface ChangeOptions {
  idempotencyKey?: string;
  /** The id that the deployment must have, or the version that it or a schedule must still be at. */
  ifMatch?: string;
}

type Query = Record<string, string | string[] | boolean | number | undefined>;

interface Call extends ChangeOptions {
  query?: Query;
  body?: object;
}

export class Connection {
  /** An administrator's reason for passing a freeze. While it is set, it goes with every change. */
  override?: string;

  constructor(
    readonly url: string,
    readonly authentication: Authentication,
  ) {}

  protected async collect<Item>(path: string, query: Query = {}, most = Infinity): Promise<Item[]> {
    const items: Item[] = [];
    let cursor: string | undefined;
    do {
      const limit = Math.min(LONGEST_PAGE, most - items.length);
      const page = await this.send<Page<Item>>('GET', path, { query: { ...query, limit, cursor } });
      items.push(...page.items);
      cursor = page.cursor;
    } while (cursor && items.length < most);
    return items;
  }

  protected async send<Answer>(method: string, path: string, call?: Call): Promise<Answer> {
    return (await this.exchange(method, path, call)).answer as Answer;
  }

  /** `version` is the answer's ETag, which a proxy that compresses may have marked as weak. */
  protected async exchange(
    method: string,
    path: string,
    call: Call = {},
    isRepeat = false,
  ): Promise<{ answer: unknown; version?: string }> {
    const request = this.build(method, path, call);
    const headers = await this.authentication.headersFor(request);
    let response: Response, text: string;
    try {
      const signal = AbortSignal.timeout(TIMEOUT_MS);
      response = await fetch(request.url, { method, headers, body: request.body, redirect: 'error', signal });
      text = await response.text();
    } catch (error) {
      throw new ConnectionError(
        `Tenure at ${this.url} is not answering (${messageOf((error as Error).cause ?? error)}).`,
      );
    }

    if (response.status === 401 && !isRepeat && this.authentication.afterRefusal?.(headers))
      return this.exchange(method, path, call, true);

    const answer = parse(text);
    const version = /^(?:W\/)?"(.+)"$/.exec(response.headers.get('etag') ?? '')?.[1];
    if (response.ok && answer !== undefined) return { answer, version };
    if (answer && response.headers.get('content-type')?.includes('problem+json'))
      throw new ApiError(answer as Problem, Number(response.headers.get('retry-after')) || undefined);
    throw new ConnectionError(
      `${this.url} answered ${response.status}: ${text.slice(0, 200)}${longTokenAdvice(response.status, headers)}`,
      response.status,
    );
  }

  private build(
    method: string,
    path: string,
    { query = {}, body, idempotencyKey, ifMatch }: Call,
  ): OutgoingRequest {
    const url = new URL(this.url.replace(/\/+$/, '') + this.authentication.prefix + path);
    // A signature needs a space as %20, where URLSearchParams would write a plus.
    url.search = Object.entries({ ...query, override: method === 'GET' ? undefined : this.override })
      .flatMap(([key, values]) => [values ?? []].flat().map((value) => `${key}=${encodeURIComponent(value)}`))
      .join('&');
    const headers = {
      ...(body && { 'content-type': 'application/json' }),
      ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
      ...(ifMatch && { 'if-match': `"${ifMatch}"` }),
    };
    return { method, url, headers, body: body && JSON.stringify(body) };
  }
}

/** The gateway refuses such a request before Tenure sees it, and does not say which header is to blame. */
function longTokenAdvice(status: number, { authorization = '' }: Record<string, string>): string {
  const isForSize = [400, 403, 413, 431, 494].includes(status) && authorization.length > LONG_TOKEN_BYTES;
  return isForSize
    ? ` Your token has ${authorization.length} bytes, which is more than the gateway may take. It probably lists many groups: an administrator can have the provider send app roles, or only the groups that Tenure needs.`
    : '';
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
