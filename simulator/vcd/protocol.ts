// How vCD reads requests and shapes answers and errors.
import type { Context, Hono } from 'hono';
import type { Account } from './entities.ts';
import { checkOrder } from './grammar.ts';
import { mediaType } from './links.ts';
import { badRequest, Refusal, refuse } from './refusal.ts';
import type { Vcd } from './state.ts';
import { parse, serialize } from './wire.ts';
import { element, fields, Href, type Xml } from './xml.ts';

export interface Caller {
  Variables: { vcd: Vcd; user: Account; version: string; requestId: string; numbered: boolean };
}
export type Routes = Hono<Caller>;
export type Call = Context<Caller, string>;

/** Versions, request ids and errors, for every route added after it. */
export function addProtocol(app: Routes, vcd: Vcd): void {
  let requests = 0;
  app.use(async (c, next) => {
    c.set('vcd', vcd);
    c.set('requestId', vcd.world.uuid());
    c.set('numbered', ++requests % 2 === 0 && vcd.switches.prefixesVary);
    await next();
    c.res.headers.set('x-vmware-vcloud-request-id', c.var.requestId);
  });

  app.notFound((c: Call) => refusalAnswer(c, new Refusal(404, 'RESOURCE_NOT_FOUND', 'Resource not found.')));
  app.onError((error, c: Call) =>
    refusalAnswer(
      c,
      error instanceof Refusal ? error : new Refusal(500, 'INTERNAL_SERVER_ERROR', error.message),
    ),
  );

  app.get('/api/versions', (c) => {
    // It answers in the first form that is asked for, and has JSON as well.
    if (/^application\/(\*\+)?json/.test(c.req.header('accept') ?? ''))
      return c.json({ versionInfo: vcd.switches.versions.map((version) => ({ version })) });
    const offered = vcd.switches.versions.map((Version) => {
      const isOld = Number(Version) < 33;
      const LoginUrl = new Href(isOld ? '/api/sessions' : '/cloudapi/1.0.0/sessions');
      return element('VersionInfo', { deprecated: isOld }, fields({ Version, LoginUrl }));
    });
    const style = { origin: originOf(c), namespace: 'http://www.vmware.com/vcloud/versions' };
    return c.body(serialize(element('SupportedVersions', {}, offered), style), 200, {
      'content-type': 'text/xml',
    });
  });

  app.on('ALL', ['/api/*', '/cloudapi/*'], (c, next) => {
    const accept = c.req.header('accept') ?? '';
    const version = /;\s*version=([\d.]+)/.exec(accept)?.[1] ?? '';
    const form = isCloudApi(c) ? /^application\/(json|\*)\s*;/i : /^application\/(\S+\+xml|\*)\s*;/i;
    // The vendor's client asks for XML when it logs out, and that answer has no body.
    const isLogout = c.req.method === 'DELETE' && c.req.path.includes('/sessions');
    if (!(isLogout || form.test(accept)) || !vcd.switches.versions.includes(version))
      refuse(406, 'NOT_ACCEPTABLE', 'The request has an invalid accept header.');
    c.set('version', version);
    return next();
  });
}

const isCloudApi = (c: Call) => c.req.path.startsWith('/cloudapi');

/** A route is not served to a version from before it. */
export function needVersion(c: Call, since: number): void {
  if (Number(c.var.version) < since) refuse(404, 'RESOURCE_NOT_FOUND', 'Resource not found.');
}

/** A list, as everything under /cloudapi gives one. */
export function answerPage(c: Call, values: object[]): Response {
  const [page, pageSize] = [
    Number(c.req.query('page') ?? 1),
    Math.min(Number(c.req.query('pageSize') ?? 25), 128),
  ];
  return Response.json({
    resultTotal: values.length,
    pageCount: Math.ceil(values.length / pageSize),
    page,
    pageSize,
    values: values.slice((page - 1) * pageSize, page * pageSize),
  });
}

export function originOf(c: Call): string {
  const { protocol, host } = new URL(c.req.url);
  return `${protocol}//${c.req.header('host') ?? host}`;
}

export function errorView({ status, code, message }: Refusal, prefix = ''): Xml {
  return element('Error', { majorErrorCode: status, minorErrorCode: code, message: prefix + message });
}

function refusalAnswer(c: Call, refusal: Refusal): Response {
  const { status, code, message } = refusal;
  const prefix = `[ ${c.var.requestId} ] `;
  if (status === 401) return new Response(null, { status });
  if (isCloudApi(c)) return Response.json({ minorErrorCode: code, message: prefix + message }, { status });
  return answer(c, errorView(refusal, prefix), status);
}

export function answer(c: Call, body: Xml, status = 200): Response {
  const { type = mediaType(body.name.toLowerCase()) } = body.attributes;
  const version = c.var.version ? `;version=${c.var.version}` : '';
  return new Response(serialize(body, { origin: originOf(c), numbered: c.var.numbered }), {
    status,
    headers: { 'content-type': (type as string).toLowerCase() + version },
  });
}

/**
 * Handlers read the body before they look anything up: nothing else waits, so no other request can come between
 * their checks and their task.
 */
export async function bodyOf(c: Call, type: string, root: string): Promise<Xml> {
  const given = c.req.header('content-type')?.split(';')[0]?.trim().toLowerCase();
  if (given !== mediaType(type).toLowerCase())
    refuse(415, 'UNSUPPORTED_MEDIA_TYPE', `The body must be of type ${mediaType(type)}.`);
  const body = parse(await c.req.text());
  if (body.name !== root) badRequest(`Bad request: cvc-elt.1: '${root}' is expected, not '${body.name}'.`);
  if (!c.var.vcd.switches.lenientOrder) checkOrder(body);
  return body;
}
