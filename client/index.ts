// The typed client of Tenure's API.
import type { ActionRequest, Resolution } from '../model/actions.ts';
import type {
  CatalogEntry,
  Deployment,
  EndpointSummary,
  Event,
  KeptDiskView,
  Offer,
  Operation,
  Page,
  Plan,
} from '../model/api.ts';
import { messageOf, type Problem } from '../model/problem.ts';
import type { DeploymentPatch, DeploymentSpec } from '../model/spec.ts';

const TIMEOUT_MS = 60_000;

export interface OutgoingRequest {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body?: string;
}

/** How requests prove who sends them. */
export interface Authentication {
  prefix: '/v1' | '/iam/v1';
  /** The headers to send, including the request's own. */
  headersFor(request: OutgoingRequest): Record<string, string> | Promise<Record<string, string>>;
}

export function bearer(token: string): Authentication {
  return { prefix: '/v1', headersFor: ({ headers }) => ({ ...headers, authorization: `Bearer ${token}` }) };
}

/** Tenure answered with a problem. */
export class ApiError extends Error {
  override readonly name = 'ApiError';

  constructor(readonly problem: Problem) {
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
  /** The id that the deployment must have. */
  ifMatch?: string;
}

export interface DeploymentFilter {
  team?: string;
  endpoint?: string;
  status?: string;
  /** Each as `key=value`. All must match. */
  tag?: string[];
}

type Query = Record<string, string | string[] | boolean | number | undefined>;

interface Call extends ChangeOptions {
  query?: Query;
  body?: object;
}

const deploymentPath = (name: string) => `/deployments/${encodeURIComponent(name)}`;
const operationPath = (id: string) => `/operations/${encodeURIComponent(id)}`;

export class TenureClient {
  constructor(
    private readonly url: string,
    private readonly authentication: Authentication,
  ) {}

  provision(spec: DeploymentSpec, options?: ChangeOptions): Promise<Operation> {
    return this.send('POST', '/deployments', { body: spec, ...options });
  }

  apply(spec: DeploymentSpec, { recreate, ...options }: ChangeOptions & { recreate?: boolean } = {}) {
    const call = { body: spec, query: { recreate }, ...options };
    return this.send<Operation | { changes: [] }>('PUT', deploymentPath(spec.name), call);
  }

  planApply(spec: DeploymentSpec, { recreate }: { recreate?: boolean } = {}): Promise<Plan> {
    return this.send('PUT', deploymentPath(spec.name), { body: spec, query: { dryRun: true, recreate } });
  }

  act(name: string, action: ActionRequest, options?: ChangeOptions): Promise<Operation> {
    return this.send('POST', `${deploymentPath(name)}/operations`, { body: action, ...options });
  }

  planAction(name: string, action: ActionRequest): Promise<Plan> {
    return this.send('POST', `${deploymentPath(name)}/operations`, { body: action, query: { dryRun: true } });
  }

  patch(name: string, patch: DeploymentPatch, options?: ChangeOptions): Promise<Deployment> {
    return this.send('PATCH', deploymentPath(name), { body: patch, ...options });
  }

  planPatch(name: string, patch: DeploymentPatch): Promise<Plan> {
    return this.send('PATCH', deploymentPath(name), { body: patch, query: { dryRun: true } });
  }

  deployment(name: string): Promise<Deployment> {
    return this.send('GET', deploymentPath(name));
  }

  deployments(filter: DeploymentFilter = {}): Promise<Deployment[]> {
    return this.collect('/deployments', { ...filter });
  }

  events(name: string): Promise<Event[]> {
    return this.collect(`${deploymentPath(name)}/events`);
  }

  endpoints(): Promise<EndpointSummary[]> {
    return this.collect('/endpoints');
  }

  /** The platform's own actions that `run` can start now. */
  async offers(name: string, machine?: string): Promise<Offer[]> {
    return (await this.send<Page<Offer>>('GET', `${deploymentPath(name)}/offers`, { query: { machine } }))
      .items;
  }

  async catalog(endpoint: string, placement?: string): Promise<CatalogEntry[]> {
    const path = `/endpoints/${encodeURIComponent(endpoint)}/catalog`;
    return (await this.send<Page<CatalogEntry>>('GET', path, { query: { placement } })).items;
  }

  keptDisks(filter: { endpoint?: string; team?: string } = {}): Promise<KeptDiskView[]> {
    return this.collect('/disks', filter);
  }

  deleteKeptDisk(id: string, options?: ChangeOptions): Promise<Operation> {
    return this.send('DELETE', `/disks/${encodeURIComponent(id)}`, options);
  }

  planDeleteKeptDisk(id: string): Promise<Plan> {
    return this.send('DELETE', `/disks/${encodeURIComponent(id)}`, { query: { dryRun: true } });
  }

  operation(id: string): Promise<Operation> {
    return this.send('GET', operationPath(id));
  }

  /** Newest first. */
  operations({ deployment, status, most }: { deployment?: string; status?: string; most?: number } = {}) {
    return this.collect<Operation>(
      `${deployment ? deploymentPath(deployment) : ''}/operations`,
      { status },
      most,
    );
  }

  cancel(id: string): Promise<Operation> {
    return this.send('POST', `${operationPath(id)}/cancel`);
  }

  retry(id: string): Promise<Operation> {
    return this.send('POST', `${operationPath(id)}/retry`);
  }

  planRetry(id: string): Promise<Plan> {
    return this.send('POST', `${operationPath(id)}/retry`, { query: { dryRun: true } });
  }

  resolve(id: string, resolution: Resolution): Promise<Operation> {
    return this.send('POST', `${operationPath(id)}/resolve`, { body: resolution });
  }

  private async collect<Item>(path: string, query: Query = {}, most = Infinity): Promise<Item[]> {
    const items: Item[] = [];
    let cursor: string | undefined;
    do {
      const limit = Math.min(200, most - items.length);
      const page = await this.send<Page<Item>>('GET', path, { query: { ...query, limit, cursor } });
      items.push(...page.items);
      cursor = page.cursor;
    } while (cursor && items.length < most);
    return items;
  }

  private async send<Answer>(method: string, path: string, call: Call = {}): Promise<Answer> {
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

    const answer = parse(text);
    if (response.ok && answer !== undefined) return answer as Answer;
    if (answer && response.headers.get('content-type')?.includes('problem+json'))
      throw new ApiError(answer as Problem);
    throw new ConnectionError(
      `${this.url} answered ${response.status}: ${text.slice(0, 200)}`,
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
    url.search = Object.entries(query)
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

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
