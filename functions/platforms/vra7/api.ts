import * as z from 'zod';
import { Refusal } from '../../../model/problem.ts';
import { type Sessions, TryLater } from '../../lifecycle/ports/adapter.ts';
import { type Http, type HttpRequest, parseJson, type Query } from '../http.ts';
import { inSession } from '../in-session.ts';
import type { WireResponse } from '../transport.ts';
import { logInTo, type Session, tenantOf } from './login.ts';
import { errorsIn, pageOf, reasonIn, type Template } from './wire.ts';

export const READS_AT_A_TIME = 10;
const PAGE_SIZE = 500;
const MOST_PASSES = 5;
/** The product's codes for an unknown resource, request and catalog item. Their HTTP status is not known. */
const unknownIdCodes = [10101, 20111, 20116];

function isUnknownId(response: WireResponse): boolean {
  if (response.status !== 400) return response.status === 404;
  return errorsIn(response).some(({ code = 0 }) => unknownIdCodes.includes(code));
}

/** A `$filter` in which the value stays a value. */
export const equals = (field: string, value: string) => `${field} eq '${value.replaceAll("'", "''")}'`;

/** For a read that an account or a release may not allow, and that there is a way round. */
export function unlessRefused(error: unknown): undefined {
  if (error instanceof Refusal && error.problem.code === 'platform-refused') return undefined;
  throw error;
}

/** vRA 7's REST services: the session, paging, and what its statuses mean. */
export class Vra7Api {
  constructor(
    private readonly http: Http,
    private readonly sessions: Sessions,
  ) {}

  get name(): string {
    return this.http.endpoint.name;
  }

  get now(): string {
    return this.http.now;
  }

  get tenant(): string {
    return tenantOf(this.http);
  }

  async username(): Promise<string | undefined> {
    return (await this.sessions.current(logInTo(this.http))).username?.toLowerCase();
  }

  /** Answers nothing for an id that vRA does not know. On its own, that is no proof that something is gone. */
  async get<Shape>(path: string, schema: z.ZodType<Shape>): Promise<Shape | undefined> {
    const request: HttpRequest = { method: 'GET', path };
    const response = await this.send(request);
    return isUnknownId(response) ? undefined : this.read(request, response, schema);
  }

  /** For what must be there. */
  async require<Shape>(path: string, schema: z.ZodType<Shape>, query?: Query): Promise<Shape> {
    const request: HttpRequest = { method: 'GET', path, query };
    const response = await this.send(request);
    // Without the product's own error, a 404 is a service that is restarting.
    if (response.status === 404 && errorsIn(response).length === 0)
      throw new TryLater('unavailable', `${this.http.endpoint.url} answered 404 to GET ${path}.`);
    return this.read(request, response, schema);
  }

  /** Every page. Pages can repeat one item and miss another, so they are read until the total is accounted for. */
  async list<Item extends { id: string }>(
    path: string,
    item: z.ZodType<Item>,
    query: Query = {},
  ): Promise<Item[]> {
    const found = new Map<string, Item>();
    for (let pass = 0; pass < MOST_PASSES; pass++) {
      for (let page = 1, pages = 1; page <= pages; page++) {
        const { content, metadata } = await this.require(path, pageOf(item), {
          ...query,
          page,
          limit: PAGE_SIZE,
        });
        for (const entry of content) found.set(entry.id, entry);
        if (found.size >= metadata.totalElements) return [...found.values()];
        pages = content.length > 0 ? metadata.totalPages : 0;
      }
    }
    throw new TryLater('unavailable', `The pages of ${path} keep leaving something out.`);
  }

  /** A POST that only reads. */
  async ask<Shape>(path: string, question: object, schema: z.ZodType<Shape>): Promise<Shape> {
    const request: HttpRequest = { method: 'POST', path, body: JSON.stringify(question) };
    return this.read(request, await this.send(request), schema);
  }

  /** Answers with the new request's id. Location names the appliance's own host, so it is never followed. */
  async file(path: string, template: Template, sendBy: string): Promise<string> {
    const request: HttpRequest = { method: 'POST', path, body: JSON.stringify(template), sendBy };
    const response = await this.send(request);
    if (response.status >= 400) throw this.refusal(request, response);
    const id =
      /\/requests\/([\w-]+)$/.exec(response.headers.location ?? '')?.[1] ??
      z.object({ id: z.string() }).safeParse(parseJson(response.body)).data?.id;
    if (id) return id;
    throw this.http.unusable(
      request,
      `The answer of ${this.http.endpoint.url} to POST ${path} names no request.`,
    );
  }

  private read<Shape>(request: HttpRequest, response: WireResponse, schema: z.ZodType<Shape>): Shape {
    if (response.status >= 400) throw this.refusal(request, response);
    return this.http.json(request, response, schema);
  }

  private refusal({ method, path }: HttpRequest, response: WireResponse): Refusal {
    const detail = `${this.name} refused ${method} ${path} with ${response.status}: ${reasonIn(response)}`;
    return new Refusal('platform-refused', detail);
  }

  private send(request: HttpRequest): Promise<WireResponse> {
    return inSession(this.http, this.sessions, {
      logIn: logInTo(this.http),
      send: (session) => this.sendAs(session, request),
    });
  }

  private sendAs({ token }: Session, request: HttpRequest): Promise<WireResponse> {
    const headers = {
      Authorization: `Bearer ${token}`,
      Accept: 'application/json',
      'Content-Type': 'application/json',
    };
    return this.http.send({ ...request, headers });
  }
}
