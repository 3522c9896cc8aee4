import pLimit from 'p-limit';
import * as z from 'zod';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import { sentence } from '../../../model/wording.ts';
import { type Sessions, TryLater } from '../../lifecycle/ports/adapter.ts';
import { gatewayReason } from '../gateway.ts';
import { type Http, type HttpRequest, parseJson, type Query } from '../http.ts';
import type { WireResponse } from '../transport.ts';
import { Connection } from './connection.ts';
import { codesIn, explain } from './errors.ts';
import { nameOf, pathOf } from './ids.ts';
import type { AzureEndpoint } from './login.ts';
import { ApiVersions, Provider } from './versions.ts';
import { Vm } from './vm.ts';

const READS_AT_A_TIME = 4;

/** These pass by themselves, whatever status they come with. */
const passingObstacles = new Set([
  'AnotherOperationInProgress',
  'AttachDiskWhileBeingDetached',
  'DeploymentActive',
  'NicReservedForAnotherVm',
  'ResourceGroupBeingDeleted',
]);

export interface Write {
  method: 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  id: string;
  action?: string;
  query?: Query;
  body?: object;
}

/** Azure Resource Manager: addresses, versions, pages, and what its errors mean. One serves one step. */
export class ArmApi {
  readonly endpoint: AzureEndpoint;
  readonly subscription: string;
  private readonly connection: Connection;
  private readonly limit = pLimit(READS_AT_A_TIME);
  private readonly remembered = new Map<string, Promise<unknown>>();
  private readonly versions: ApiVersions = new ApiVersions((namespace) =>
    this.get(`${this.subscription}/providers/${namespace}`, Provider),
  );

  constructor(
    readonly http: Http,
    sessions: Sessions,
  ) {
    if (http.endpoint.platform !== 'azure') throw new Error(`${http.endpoint.name} is not on Azure.`);
    this.endpoint = http.endpoint;
    this.subscription = `/subscriptions/${this.endpoint.subscription}`.toLowerCase();
    this.connection = new Connection(http, sessions, this.endpoint);
  }

  groupId(name: string): string {
    if (/^[\p{L}\p{N}_().-]{0,89}[\p{L}\p{N}_()-]$/u.test(name))
      return `${this.subscription}/resourcegroups/${name.toLowerCase()}`;
    throw invalidInput({ path: 'placement', message: 'Must be the name of a resource group.' });
  }

  /** Answers nothing only if Azure says that there is no such resource. */
  async get<Schema extends z.ZodType>(id: string, schema: Schema, query?: Query) {
    const request: HttpRequest = { method: 'GET', path: pathOf(id), query };
    const response = await this.withVersion(id, request, (versioned) =>
      this.limit(() => this.connection.send(versioned)),
    );
    return this.parse(request, response, schema);
  }

  async machine(id: string): Promise<Vm | undefined> {
    const vm = await this.get(id, Vm, { $expand: 'instanceView' });
    return vm && { ...vm, id, name: vm.name ?? nameOf(id) };
  }

  /** For a long list that several machines need. */
  once<Result>(key: string, read: () => Promise<Result>): Promise<Result> {
    if (!this.remembered.has(key)) this.remembered.set(key, read());
    return this.remembered.get(key) as Promise<Result>;
  }

  /** Every page. Answers nothing if what the list belongs to is not there. */
  async list<Item extends z.ZodType>(address: string, version: string, item: Item, query?: Query) {
    const Page = z.object({ value: z.array(item), nextLink: z.string().nullish() });
    let page = await this.read(
      { method: 'GET', path: pathOf(address), query: { 'api-version': version, ...query } },
      Page,
    );
    if (!page) return undefined;
    const items = [...page.value];
    const followed = new Set<string>();
    while (page.nextLink) {
      const next: string | undefined = this.ownPath(page.nextLink);
      page =
        next && !followed.has(next)
          ? await this.read({ method: 'GET', path: next }, Page, this.origin)
          : undefined;
      if (!next || !page) throw new TryLater('unavailable', `The next page of ${address} cannot be read.`);
      followed.add(next);
      items.push(...page.value);
    }
    return items;
  }

  /** The path and query of a link that Azure gave. Nothing for another origin, which must never get the token. */
  ownPath(link: string | undefined): string | undefined {
    const url = link && URL.canParse(link) ? new URL(link) : undefined;
    return url?.origin === new URL(this.endpoint.url).origin ? url.pathname + url.search : undefined;
  }

  /** Reads a status address, whose every answer means something. */
  poll(ownPath: string): Promise<WireResponse> {
    return this.connection.send({ method: 'GET', path: ownPath }, this.origin);
  }

  /** With `call`, it is a request that changes something. */
  async write({ method, id, action, query, body }: Write, call?: { sendBy?: string; requestId: string }) {
    const request: HttpRequest = {
      method,
      path: pathOf(id) + (action ? `/${action}` : ''),
      query,
      headers: {
        ...(body && { 'Content-Type': 'application/json' }),
        ...(call && { 'x-ms-client-request-id': call.requestId }),
      },
      body: body && JSON.stringify(body),
      sendBy: call?.sendBy,
    };
    const response = await this.withVersion(id, request, (versioned) => this.connection.send(versioned));
    if (method === 'DELETE' && isAbsence(response)) return { ...response, status: 204 };
    if (response.status >= 400) throw this.errorFor(request, response);
    // A gateway's page of HTML says nothing of whether the request arrived.
    if (response.body) this.http.json(request, response, z.looseObject({}));
    return response;
  }

  private get origin(): Http {
    return this.http.at(new URL(this.endpoint.url).origin);
  }

  private async read<Schema extends z.ZodType>(request: HttpRequest, schema: Schema, through?: Http) {
    return this.parse(request, await this.limit(() => this.connection.send(request, through)), schema);
  }

  private parse<Schema extends z.ZodType>(request: HttpRequest, response: WireResponse, schema: Schema) {
    if (isAbsence(response)) return undefined;
    if (response.status >= 400) throw this.errorFor(request, response);
    return this.http.json(request, response, schema);
  }

  private errorFor(request: HttpRequest, { status, body }: WireResponse): Error {
    const { name, url } = this.endpoint;
    const answer = parseJson(body);
    const codes = codesIn(answer);
    const reason = sentence(gatewayReason(body) ?? explain(answer));
    if (codes.length === 0 && request.method === 'GET' && status !== 405)
      return new TryLater(
        'unavailable',
        `${url} answered GET ${request.path} with ${status}, and not as Azure does. ${reason}`,
      );
    if (codes.some((code) => passingObstacles.has(code))) return new TryLater('busy', explain(answer), 10);
    const code = codes.includes('SubscriptionNotFound') ? 'endpoint-misconfigured' : 'platform-refused';
    return new Refusal(code, `${name} refused with ${status}: ${reason}`);
  }

  /** A request whose version is turned down has changed nothing, so it is sent again with another. */
  private async withVersion(
    id: string,
    request: HttpRequest,
    send: (request: HttpRequest) => Promise<WireResponse>,
  ): Promise<WireResponse> {
    const sendWith = (version: string) =>
      send({ ...request, query: { 'api-version': version, ...request.query } });
    const version = await this.versions.of(id);
    if (!version)
      throw new Refusal('platform-refused', `${this.endpoint.name} lists no API version for ${id}.`);
    const response = await sendWith(version);
    const served = this.versions.correct(id, version, response);
    return served ? sendWith(served) : response;
  }
}

/** A subscription that is not found is a wrong setting or lost access, and proves nothing about what is in it. */
function isAbsence({ status, body }: WireResponse): boolean {
  const [code = ''] = status === 404 ? codesIn(parseJson(body)) : [];
  return code.endsWith('NotFound') && code !== 'SubscriptionNotFound';
}
