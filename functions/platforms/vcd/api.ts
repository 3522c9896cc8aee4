import * as z from 'zod';
import { Refusal } from '../../../model/problem.ts';
import type { Identity } from '../../lifecycle/ports/access.ts';
import { type Sessions, TryLater } from '../../lifecycle/ports/adapter.ts';
import type { Http, HttpRequest } from '../http.ts';
import { inSession } from '../in-session.ts';
import type { WireResponse } from '../transport.ts';
import { errorIn, readXml } from './answers.ts';
import { pathOf } from './ids.ts';
import { isProvider, logInTo, negotiateVersion, type Session } from './login.ts';
import { all, attribute, type Element, parseXml, serialize, tag, type Tree } from './xml.ts';

const PAGE_SIZE = 128;
const MOST_PAGES = 200;

/** To the provider, a tenant's type of query lists nothing. */
const providerTypes: Record<string, string> = {
  disk: 'adminDisk',
  orgVdc: 'adminOrgVdc',
  task: 'adminTask',
  vApp: 'adminVApp',
  vAppTemplate: 'adminVAppTemplate',
  vm: 'adminVM',
};

const CurrentSession = z.object({
  user: z.object({ name: z.string(), id: z.string().nullish() }),
  org: z.object({ id: z.string().nullish() }).nullish(),
  location: z.string().nullish(),
  roles: z.array(z.string()).catch([]),
  roleRefs: z.array(z.object({ id: z.string() })).catch([]),
});

const isCloudApi = (path: string) => path.startsWith('/cloudapi/');

export interface Change {
  method: 'POST' | 'PUT' | 'DELETE';
  path: string;
  /** The middle of application/vnd.vmware.vcloud.<type>+xml */
  type?: string;
  body?: Tree;
  /** In place of those two, for what is under /cloudapi. */
  json?: object;
}

/** Cloud Director's API: the version, the session, and queries. */
export class VcdApi {
  constructor(
    private readonly http: Http,
    private readonly sessions: Sessions,
  ) {}

  get name(): string {
    return this.http.endpoint.name;
  }

  get isProvider(): boolean {
    return isProvider(this.http.endpoint);
  }

  async version(): Promise<number> {
    return Number((await this.sessions.current(logInTo(this.http))).version);
  }

  /** A session keeps the version that it began with, so this asks the server, and begins another if they differ. */
  async newestVersion(): Promise<number> {
    const logIn = logInTo(this.http);
    const [session, version] = [await this.sessions.current(logIn), await negotiateVersion(this.http)];
    if (session.version !== version) await this.sessions.renew(session, logIn);
    return Number(version);
  }

  hrefOf(urn: string): string {
    return this.http.endpoint.url.replace(/\/+$/, '') + pathOf(urn);
  }

  async userName(): Promise<string> {
    return (await this.currentSession()).user.name;
  }

  /**
   * An organization's id is drawn when it is made, and the location tells the sites of one organization apart. The
   * provider gives none: another id than its tenants' would let one vApp have an owner through each.
   */
  async identify(): Promise<Identity> {
    const { user, org, location } = await this.currentSession();
    return {
      id: org?.id && !this.isProvider ? `${org.id} ${location ?? ''}` : undefined,
      account: user.id ?? user.name,
    };
  }

  /** Answers nothing for a 403, which vCD gives alike for what is gone and what is forbidden. */
  async get(path: string, query?: HttpRequest['query']): Promise<Element | undefined> {
    const request: HttpRequest = { method: 'GET', path, query };
    const response = await this.send(request);
    return response.status === 403 && parseXml(response.body)?.localName === 'Error'
      ? undefined
      : readXml(this.http, request, response);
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
    { newest = Infinity, most = Infinity } = {},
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
        type: (this.isProvider && providerTypes[type]) || type,
        format: 'records',
        filter: escaped.join(';') || undefined,
        page,
        ...order,
      });
      if (Number(attribute(result, 'total')) > most)
        throw new TryLater('unavailable', `The query of the type ${type} has more than ${most} records.`);
      const records = all(result, '*').filter(({ localName }) => localName?.endsWith('Record'));
      for (const record of records) found.set(attribute(record, 'href'), record);
      if (records.length === 0 || found.size >= Math.min(newest, Number(attribute(result, 'total')))) break;
    }
    return [...found.values()];
  }

  /** Every item of a list under /cloudapi, once. */
  async list<Item extends { id: string }>(path: string, Item: z.ZodType<Item>): Promise<Item[]> {
    const Page = z.object({ pageCount: z.number().nullish(), values: z.array(Item).nullish() });
    const found = new Map<string, Item>();
    for (let page = 1; page <= MOST_PAGES; page++) {
      const request: HttpRequest = { method: 'GET', path, query: { page, pageSize: PAGE_SIZE } };
      const { pageCount, values } = await this.json(request, Page);
      for (const item of values ?? []) found.set(item.id, item);
      if (pageCount ? page >= pageCount : (values?.length ?? 0) < PAGE_SIZE) break;
    }
    return [...found.values()];
  }

  /** Answers with a task, or with an entity that has its task inside. */
  async change({ method, path, type, body, json }: Change, sendBy?: string): Promise<Element | undefined> {
    const contentType = json ? 'application/json' : type && `application/vnd.vmware.vcloud.${type}+xml`;
    const headers = contentType ? { 'Content-Type': contentType } : undefined;
    const text = json ? JSON.stringify(json) : body && serialize(body);
    const request: HttpRequest = { method, path, headers, body: text, sendBy };
    const response = await this.send(request);
    if (response.status === 204) return undefined;
    // Under /cloudapi the answer is empty, and its task is named in a header.
    const href = isCloudApi(path) && response.status === 202 && response.headers.location;
    return href ? parseXml(serialize(tag('Task', { href }))) : readXml(this.http, request, response);
  }

  currentSession(): Promise<z.infer<typeof CurrentSession>> {
    return this.json({ method: 'GET', path: '/cloudapi/1.0.0/sessions/current' }, CurrentSession);
  }

  private async json<Body>(request: HttpRequest, schema: z.ZodType<Body>): Promise<Body> {
    const response = await this.send(request);
    if (response.status >= 400) throw errorIn(this.http, request, response);
    return this.http.json(request, response, schema);
  }

  private send(request: HttpRequest): Promise<WireResponse> {
    return inSession(this.http, this.sessions, {
      logIn: logInTo(this.http),
      send: (session) => this.sendAs(session, request),
    });
  }

  private sendAs({ token, version }: Session, request: HttpRequest): Promise<WireResponse> {
    const Accept = `application/${isCloudApi(request.path) ? 'json' : '*+xml'};version=${version}`;
    return this.http.send({
      ...request,
      headers: { ...request.headers, Accept, Authorization: `Bearer ${token}` },
    });
  }
}
