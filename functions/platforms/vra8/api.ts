import * as z from 'zod';
import { Refusal } from '../../../model/problem.ts';
import { sentence } from '../../../model/wording.ts';
import { type Sessions, TryLater } from '../../lifecycle/ports/adapter.ts';
import { gatewayReason } from '../gateway.ts';
import { type Http, type HttpRequest, parseJson, type Query } from '../http.ts';
import { inSession } from '../in-session.ts';
import type { WireResponse } from '../transport.ts';
import { logInTo, type Session } from './login.ts';
import { ErrorBody, pageOf, withoutNulls } from './wire.ts';

export const IAAS_VERSION = '2021-07-15';

/** Without apiVersion the newest answers, whatever that has become. */
const apiVersions: Record<string, string> = {
  iaas: IAAS_VERSION,
  catalog: '2020-08-25',
  deployment: '2020-08-25',
  blueprint: '2019-09-12',
};

export const READS_AT_A_TIME = 10;
const PAGE_SIZE = 200;
const MOST_PAGES = 500;

export interface Change extends Pick<HttpRequest, 'method' | 'path' | 'query' | 'sendBy'> {
  json?: object;
}

/** For a read that an account's roles may not allow, and that there is a way round. */
export function unlessRefused(error: unknown): undefined {
  if (error instanceof Refusal && error.problem.code === 'platform-refused') return undefined;
  throw error;
}

/** vRA's REST services: versions, the session, paging, and what its statuses mean. */
export class Vra8Api {
  constructor(
    private readonly http: Http,
    private readonly sessions: Sessions,
  ) {}

  get name(): string {
    return this.http.endpoint.name;
  }

  pause(milliseconds: number): Promise<void> {
    return this.http.pause(milliseconds);
  }

  /** Whether vRA's name for a user may be ours. It can add a domain in front or behind. */
  async isOurAccount(user: string | undefined): Promise<boolean> {
    const bare = (name: string) => name.toLowerCase().replace(/^.*\\|@.*$/g, '');
    const { username } = await this.sessions.current(logInTo(this.http));
    return user !== undefined && username !== undefined && bare(user) === bare(username);
  }

  /** Answers nothing for a 404. On its own, that is no proof that something is gone. */
  async get<Schema extends z.ZodType>(
    path: string,
    schema: Schema,
    query?: Query,
  ): Promise<z.output<Schema> | undefined> {
    const request: HttpRequest = { method: 'GET', path, query };
    const response = await this.send(request);
    return response.status === 404 ? undefined : this.read(request, response, schema);
  }

  /** For what must be there, where a 404 is a service restarting or a deletion under way. */
  async require<Schema extends z.ZodType>(
    path: string,
    schema: Schema,
    query?: Query,
  ): Promise<z.output<Schema>> {
    const found = await this.get(path, schema, query);
    if (found === undefined)
      throw new TryLater('unavailable', `${this.http.endpoint.url} answered 404 to GET ${path}.`);
    return found;
  }

  async isFound(path: string, query: Query): Promise<boolean> {
    const request: HttpRequest = { method: 'GET', path, query };
    const response = await this.send(request);
    if (response.status === 404) return false;
    if (response.status !== 200) throw this.refusal(request, response);
    // A maintenance page has status 200 too.
    if (response.body) this.http.json(request, response, z.json());
    return true;
  }

  /** Every page. vRA caps a page's size without saying so, and pages shift when the list changes. */
  async list<Item extends { id: string }>(
    path: string,
    item: z.ZodType<Item>,
    query: Query = {},
    most = Infinity,
  ): Promise<Item[]> {
    const found = new Map<string, Item>();
    for (let page = 0, skip = 0; page < MOST_PAGES; page++) {
      const { content, totalElements, last } = await this.require(path, pageOf(item), {
        ...query,
        $top: PAGE_SIZE,
        $skip: skip,
      });
      if ((totalElements ?? skip) > most)
        throw new TryLater('unavailable', `The list at ${path} has more than ${most} items.`);
      for (const entry of content) found.set(entry.id, entry);
      skip += content.length;
      if (content.length > 0 && !last && skip < (totalElements ?? Infinity)) continue;
      if (found.size >= (totalElements ?? 0)) return [...found.values()];
      break;
    }
    throw new TryLater('unavailable', `The list at ${path} changed while it was being read.`);
  }

  async change<Schema extends z.ZodType>(
    { json, ...target }: Change,
    schema: Schema,
  ): Promise<z.output<Schema>> {
    const request: HttpRequest = { ...target, body: json && JSON.stringify(json) };
    const response = await this.send(request);
    const { details = [] } = ErrorBody.parse(parseJson(response.body));
    if (response.status === 409 || (response.status >= 400 && details.includes('SHOULD_RETRY'))) {
      throw new TryLater('busy', 'Another request is in progress on it.');
    }
    return this.read(request, { ...response, body: response.body || 'null' }, schema);
  }

  private read<Schema extends z.ZodType>(
    request: HttpRequest,
    response: WireResponse,
    schema: Schema,
  ): z.output<Schema> {
    if (response.status >= 400) throw this.refusal(request, response);
    return this.http.json(request, response, z.preprocess(withoutNulls, schema));
  }

  private refusal({ method, path }: HttpRequest, { status, body }: WireResponse): Refusal {
    const { message = gatewayReason(body) ?? 'The platform gave no reason' } = ErrorBody.parse(
      parseJson(body),
    );
    const needsRole = status === 403 && /^\/(iaas|blueprint)\//.test(path);
    return new Refusal(
      'platform-refused',
      `${this.name} refused ${method} ${path} with ${status}: ${sentence(message.slice(0, 2000))}` +
        (needsRole ? ' That service is only for accounts with the Assembler user role.' : ''),
    );
  }

  private send(request: HttpRequest): Promise<WireResponse> {
    return inSession(this.http, this.sessions, {
      logIn: logInTo(this.http),
      send: (session) => this.sendAs(session, request),
      isLapsed: isLapsedToken,
    });
  }

  private sendAs({ token }: Session, request: HttpRequest): Promise<WireResponse> {
    const apiVersion = apiVersions[request.path.split('/')[1] ?? ''];
    return this.http.send({
      ...request,
      query: { ...request.query, apiVersion },
      headers: {
        Authorization: `Bearer ${token}`,
        Accept: 'application/json',
        ...(request.body !== undefined && { 'Content-Type': 'application/json' }),
      },
    });
  }
}

/** A stale token can also give a 404 (vendor KB 346005), which must never be read as "deleted". */
function isLapsedToken({ status, body }: WireResponse): boolean {
  if (status !== 404) return status === 401;
  const { message, path } = ErrorBody.parse(parseJson(body));
  return message?.includes('Token not found') === true || path?.startsWith('/session-service/') === true;
}
