// Does CloudFront's work: serves the web console, with the same headers.
import type { MiddlewareHandler } from 'hono';
import { consoleFile } from '../functions/handlers/entrance/console-files.ts';
import type { Oidc } from '../model/sign-in.ts';

const site = new URL('../dist/web/', import.meta.url);
const apiPaths = /^\/(v1|iam|_local)(\/|$)/;

export function webConsole(oidc: Oidc | undefined): MiddlewareHandler {
  return async ({ req: { path } }, next) => {
    if (apiPaths.test(path)) return next();
    const { body, headers } = await consoleFile(site, oidc, path);
    return new Response(body, { headers });
  };
}
