// Does for the API function what its gateway may not have: checks a person's token, and serves the web console.
import type {
  APIGatewayProxyEvent,
  APIGatewayProxyEventV2,
  APIGatewayProxyStructuredResultV2,
  Context,
} from 'aws-lambda';
import { Refusal } from '../../../model/problem.ts';
import { SIGN_IN_PATH } from '../../../model/sign-in.ts';
import { PRIVATE_CONSOLE_PATH } from '../../../model/web-console.ts';
import type { Ports } from '../../lifecycle/services.ts';
import { ProviderTokens } from '../identity/tokens.ts';
import { consoleFile } from './console-files.ts';
import { asHttpEvent, rootOf } from './rest-event.ts';
import { CALLBACKS_PATH } from '../../../model/hooks.ts';

type Response = APIGatewayProxyStructuredResultV2;
type Api = (event: APIGatewayProxyEventV2, context: Context) => Promise<Response>;

/** `site` is the folder of the console's files, which only a private installation's function has. */
export function entrance(
  api: Api,
  { config: { oidc }, readCredentials }: Pick<Ports, 'config' | 'readCredentials'>,
  site: URL,
) {
  const tokens = oidc && new ProviderTokens(oidc, readCredentials);

  /** A request that this leaves without a caller is refused by every route that needs one. */
  async function withCaller(event: APIGatewayProxyEventV2): Promise<APIGatewayProxyEventV2> {
    const { requestContext, rawPath, headers } = event;
    const isChecked = Boolean((requestContext as { authorizer?: unknown }).authorizer);
    const isOpen = rawPath === SIGN_IN_PATH || rawPath.startsWith(`${CALLBACKS_PATH}/`);
    if (isChecked || !tokens || !rawPath.startsWith('/v1/') || isOpen) return event;
    const claims = await tokens.claimsOf(/^Bearer (.+)$/i.exec(headers.authorization ?? '')?.[1] ?? '');
    const checked = { ...requestContext, authorizer: { jwt: { claims } } };
    return { ...event, requestContext: checked };
  }

  async function answer(event: APIGatewayProxyEvent | APIGatewayProxyEventV2, context: Context) {
    if (!('httpMethod' in event)) return api(await withCaller(event), context);

    const base = rootOf(event) + PRIVATE_CONSOLE_PATH;
    if (event.path === '/') return { statusCode: 302, headers: { location: `${base}/` }, body: '' };
    const isConsoles = `${event.path}/`.startsWith(`${PRIVATE_CONSOLE_PATH}/`);
    // As behind CloudFront, the console finds the API under its own address.
    const path = isConsoles ? event.path.slice(PRIVATE_CONSOLE_PATH.length) : event.path;
    if (isConsoles && event.httpMethod === 'GET' && !path.startsWith('/v1/'))
      return { statusCode: 200, ...(await consoleFile(site, oidc, path, base)) };
    return api(await withCaller(asHttpEvent(event, path)), context);
  }

  return (event: APIGatewayProxyEvent | APIGatewayProxyEventV2, context: Context): Promise<Response> =>
    answer(event, context).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      const headers = { 'content-type': 'application/problem+json', 'cache-control': 'no-store' };
      return { statusCode: error.problem.status, headers, body: JSON.stringify(error.problem) };
    });
}
