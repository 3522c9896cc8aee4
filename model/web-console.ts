// What the web console, those who serve it and those who link to it agree on.
import type { Oidc } from './sign-in.ts';

/** Every path outside this folder and the API is a page, and is answered with index.html. */
export const ASSETS_PATH = '/assets/';
export const CALLBACK_PATH = '/callback';
/** A private API's policy can only list what is open to people, so all the console's pages are under this. */
export const PRIVATE_CONSOLE_PATH = '/console';

export const pages = {
  /** A kept disk's operations name it as their deployment. */
  deployment: (name: string) =>
    name.startsWith('disk:') ? '/disks' : `/deployments/${encodeURIComponent(name)}`,
  offering: (name: string) => `/offerings/${encodeURIComponent(name)}`,
  operation: (id: string) => `/operations/${encodeURIComponent(id)}`,
  rollout: (id: string) => `/rollouts/${encodeURIComponent(id)}`,
  schedule: (name: string) => `/schedules/${encodeURIComponent(name)}`,
};

/** The token is in the fragment, which a browser sends to no server. */
export function signInLink(url: string, token: string): string {
  return `${url}/#token=${token}`;
}

/** Nothing inline, nothing from elsewhere, and no string is ever taken as markup or script. */
export function contentSecurityPolicy(oidc?: Pick<Oidc, 'issuer' | 'origins'>): string {
  const provider = oidc ? [oidc.issuer, ...oidc.origins].map((address) => new URL(address).origin) : [];
  return [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    ["connect-src 'self'", ...new Set(provider)].join(' '),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; ');
}
