// What vCD's answers and errors mean.
import * as z from 'zod';
import { Refusal } from '../../../model/problem.ts';
import { sentence } from '../../../model/wording.ts';
import { TryLater } from '../../lifecycle/ports/adapter.ts';
import { gatewayReason } from '../gateway.ts';
import { type Http, type HttpRequest, parseJson } from '../http.ts';
import type { WireResponse } from '../transport.ts';
import { attribute, type Element, parseXml } from './xml.ts';

const JsonError = z.object({ message: z.string().nullish(), minorErrorCode: z.string().nullish() }).catch({});

export function readXml(http: Http, request: HttpRequest, response: WireResponse): Element {
  const [{ method, path }, { status, body }] = [request, response];
  const root = parseXml(body);
  if (status < 300 && root?.namespaceURI?.match(/\/vcloud\/|\/ovf\//)) return root;
  // vCD itself says 404 only of an address that it does not serve, so this is something in front of it.
  if (status < 300 || (status === 404 && method === 'GET')) {
    const reason = gatewayReason(body);
    const answered = `${http.endpoint.url} answered ${method} ${path} with ${status}, and not as vCD does`;
    throw http.unusable(request, sentence(reason ? `${answered}: ${reason}` : answered));
  }
  throw errorIn(http, request, response);
}

export function errorIn(
  { endpoint }: Http,
  { method, path }: HttpRequest,
  { status, body }: WireResponse,
): Error {
  const [root, json] = [parseXml(body), JsonError.parse(parseJson(body))];
  const reason =
    gatewayReason(body) ?? attribute(root, 'message') ?? json.message ?? 'The platform gave no reason';
  const message = sentence(reason.replace(/^\[ .*? \] /, '').slice(0, 2000));
  // Messages can be translated, so only the code is judged.
  const code = attribute(root, 'minorErrorCode') ?? json.minorErrorCode;
  if (code === 'BUSY_ENTITY') return new TryLater('busy', message);
  return new Refusal(
    code === 'DUPLICATE_NAME' ? 'name-taken' : 'platform-refused',
    `${endpoint.name} refused ${method} ${path} with ${status}: ${message}`,
  );
}

/** For a read that the rest can do without. */
export function unlessRefused(error: unknown): undefined {
  if (error instanceof Refusal && error.problem.code === 'platform-refused') return undefined;
  throw error;
}
