import * as z from 'zod';
import { Refusal } from '../../../model/problem.ts';
import { sentence } from '../../../model/wording.ts';
import type { Identity } from '../../lifecycle/ports/access.ts';
import { type Sessions, TryLater } from '../../lifecycle/ports/adapter.ts';
import { gatewayReason } from '../gateway.ts';
import type { Http, HttpRequest } from '../http.ts';
import { inSession } from '../in-session.ts';
import type { WireResponse } from '../transport.ts';
import { pathOf } from './ids.ts';
import { logInTo, type Session } from './login.ts';
import { all, attribute, type Element, parseXml, serialize, type Tree } from './xml.ts';

const PAGE_SIZE = 128;
const MOST_PAGES = 200;

const CurrentSession = z.object({
  user: z.object({ name: z.string(), id: z.string().nullish() }),
  org: z.object({ id: z.string().nullish() }).nullish(),
  location: z.string().nullish(),
});

export interface Change {
  method: 'POST' | 'PUT' | 'DELETE';
  path: string;
  /** The middle of application/vnd.vmware.vcloud.<type>+xml */
  type?: string;
  body?: Tree;
}

/** Cloud Director's XML API: the version, the session, queries, and what its errors mean. */
export class VcdApi {
  constructor(
    private readonly http: Http,
    private readonly sessions: Sessions,
  ) {}

  get name(): string {
    return this.http.endpoint.name;
  }

  hrefOf(urn: string): string {
    return this.http.endpoint.url.replace(/\/+$/, '') + pathOf(urn);
  }

  async userName(): Promise<string> {
    return (await this.currentSession()).user.name;
  }

  /** An organization's id is drawn when it is made, and the location tells the sites of one organization apart. */
  async identify(): Promise<Identity> {
    const { user, org, location } = await this.currentSession();
    return { id: org?.id ? `${org.id} ${location ?? ''}` : undefined, account: user.id ?? user.name };
  }

  /** Answers nothing for a 403, which vCD gives alike for what is gone and what is forbidden. */
  async get(path: string, query?: HttpRequest['query']): Promise<Element | undefined> {
    const request: HttpRequest = { method: 'GET', path, query };
    const response = await this.send(request);
    return response.status === 403 && parseXml(response.body)?.localName === 'Error'
      ? undefined
      : this.read(request, response);
  }

  async require(path: string, query?: HttpRequest['query']): Promise<Element> {
    const found = await this.get(path, query);
    if (found) return found;
    throw new Refusal(
      'platform-refused',
      `${this.name} does not let this account read ${path}, or it has just been deleted.`,
    );
  }

  /** Every record whose fields match. vCD ignores case and takes * as a wildcard, so callers compare again. */
  async query(
    type: string,
    equal: Record<string, string> = {},
    { newest = Infinity } = {},
  ): Promise<Element[]> {
    const escaped = Object.entries(equal).map(
      ([field, value]) => `${field}==${value.replaceAll(/[(),;\\]/g, '\\$&')}`,
    );
    const order =
      newest === Infinity
        ? { sortAsc: 'name', pageSize: PAGE_SIZE }
        : { sortDesc: 'startDate', pageSize: newest };
    const found = new Map<string | undefined, Element>();
    for (let page = 1; page <= MOST_PAGES; page++) {
      const result = await this.require('/api/query', {
        type,
        format: 'records',
        filter: escaped.join(';') || undefined,
        page,
        ...order,
      });
      const records = all(result, '*').filter(({ localName }) => localName?.endsWith('Record'));
      for (const record of records) found.set(attribute(record, 'href'), record);
      if (records.length === 0 || found.size >= Math.min(newest, Number(attribute(result, 'total')))) break;
    }
    return [...found.values()];
  }

  /** Answers with a task, or with an entity that has its task inside. */
  async change({ method, path, type, body }: Change, sendBy?: string): Promise<Element | undefined> {
    const headers = type ? { 'Content-Type': `application/vnd.vmware.vcloud.${type}+xml` } : undefined;
    const request: HttpRequest = { method, path, headers, body: body && serialize(body), sendBy };
    const response = await this.send(request);
    return response.status === 204 ? undefined : this.read(request, response);
  }

  private async currentSession(): Promise<z.infer<typeof CurrentSession>> {
    const request: HttpRequest = { method: 'GET', path: '/cloudapi/1.0.0/sessions/current' };
    return this.http.json(request, await this.send(request), CurrentSession);
  }

  private read(request: HttpRequest, { status, body }: WireResponse): Element {
    const { method, path } = request;
    const root = parseXml(body);
    if (status < 300 && root?.namespaceURI?.includes('/vcloud/')) return root;
    // vCD itself says 404 only of an address that it does not serve, so this is something in front of it.
    if (status < 300 || (status === 404 && method === 'GET')) {
      throw this.http.unusable(
        request,
        `${this.http.endpoint.url} answered ${method} ${path} with ${status}, and not as vCD does.`,
      );
    }

    // Messages can be translated, so only the code is judged.
    const message = sentence(
      (gatewayReason(body) ?? attribute(root, 'message') ?? 'It gave no reason')
        .replace(/^\[ .*? \] /, '')
        .slice(0, 2000),
    );
    const code = attribute(root, 'minorErrorCode');
    if (code === 'BUSY_ENTITY') throw new TryLater('busy', message);
    throw new Refusal(
      code === 'DUPLICATE_NAME' ? 'name-taken' : 'platform-refused',
      `${this.name} refused ${method} ${path} with ${status}: ${message}`,
    );
  }

  private send(request: HttpRequest): Promise<WireResponse> {
    return inSession(this.http, this.sessions, {
      logIn: logInTo(this.http),
      send: (session) => this.sendAs(session, request),
    });
  }

  private sendAs({ token, version }: Session, request: HttpRequest): Promise<WireResponse> {
    const Accept = `application/${request.path.startsWith('/cloudapi/') ? 'json' : '*+xml'};version=${version}`;
    return this.http.send({
      ...request,
      headers: { ...request.headers, Accept, Authorization: `Bearer ${token}` },
    });
  }
}
