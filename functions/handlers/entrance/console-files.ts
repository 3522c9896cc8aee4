// Serves the web console where CloudFront does not: in a private installation, and in `tenure local`.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { Refusal } from '../../../model/problem.ts';
import type { Oidc } from '../../../model/sign-in.ts';
import { ASSETS_PATH, contentSecurityPolicy } from '../../../model/web-console.ts';

const fileNames = /^(index\.html|assets\/\w+\.\w+)$/;

/** All are text, which a REST API passes on as it is. */
const types: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

/** `base` is the path that the browser knows the console by, and `page` is what follows it. */
export async function consoleFile(site: URL, oidc: Oidc | undefined, page: string, base = '') {
  const file = page.startsWith(ASSETS_PATH) ? page.slice(1) : 'index.html';
  const text = fileNames.test(file) && (await readFile(new URL(file, site), 'utf8').catch(() => undefined));
  if (!text) throw new Refusal('not-found', 'The web console has no such file.');
  return {
    body: file === 'index.html' ? text.replaceAll(`"${ASSETS_PATH}`, `"${base}${ASSETS_PATH}`) : text,
    headers: {
      'content-type': `${types[path.extname(file)] ?? 'text/plain'}; charset=utf-8`,
      'content-security-policy': contentSecurityPolicy(oidc),
      'x-content-type-options': 'nosniff',
      'x-frame-options': 'DENY',
      'referrer-policy': 'no-referrer',
      'cache-control': 'no-cache',
    },
  };
}
