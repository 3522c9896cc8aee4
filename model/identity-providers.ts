// What each well-known identity provider needs that OpenID Connect does not say. docs/guides/sign-in.md has the recipes.
import * as z from 'zod';

export const ProviderName = z.enum(['entra', 'okta', 'cognito', 'keycloak', 'other']);
export type ProviderName = z.infer<typeof ProviderName>;

interface Defaults {
  groupsClaim: string | string[];
  nameClaim: string | string[];
  scopes: string[];
  parameters: Record<string, string>;
  redirectUri: string;
}

interface Recipe {
  title: string;
  /** What its issuers look like. */
  issuers: RegExp;
  exampleIssuer: string;
  /** It is on the internet, and nobody runs their own. */
  isHosted?: boolean;
  defaults: Defaults;
  /** What an administrator does there, so that a token has the person's groups. */
  toGetGroups: string;
}

const standard: Defaults = {
  groupsClaim: 'groups',
  nameClaim: 'email',
  scopes: ['openid', 'profile', 'email', 'offline_access'],
  // By the standard, offline_access is granted only with this prompt. None of the four below asks for it.
  parameters: { prompt: 'consent' },
  redirectUri: 'http://127.0.0.1/callback',
};

/** For a provider that matches the port too. */
const FIXED_REDIRECT = 'http://localhost:7412/callback';

export const recipes: Record<ProviderName, Recipe> = {
  entra: {
    title: 'Entra ID',
    issuers: /^https:\/\/(login\.microsoftonline\.(com|us)|sts\.windows\.net)\/|\/[\da-f-]{36}\/v2\.0$/i,
    exampleIssuer: 'https://login.microsoftonline.com/TENANT-ID/v2.0',
    isHosted: true,
    defaults: {
      ...standard,
      groupsClaim: ['roles', 'groups'],
      // An account with no mailbox has no email.
      nameClaim: ['email', 'preferred_username'],
      // Where users may not consent to applications, the prompt locks them out, whatever an administrator granted.
      parameters: {},
      // The portal takes http only with this host name.
      redirectUri: 'http://localhost/callback',
    },
    toGetGroups: 'Define app roles on the registration, and assign them under Enterprise applications.',
  },
  okta: {
    title: 'Okta',
    issuers:
      /^https:\/\/[^/]+\.(okta|oktapreview|okta-emea|okta-gov)\.com(\/|$)|\/oauth2\/(default|aus\w+)\/?$/,
    exampleIssuer: 'https://ORG.okta.com/oauth2/default',
    isHosted: true,
    defaults: { ...standard, parameters: {}, redirectUri: FIXED_REDIRECT },
    toGetGroups:
      'On a custom authorization server, add a claim named groups that is always included in the ID token.',
  },
  cognito: {
    title: 'Cognito',
    issuers: /^https:\/\/(issuer-)?cognito-idp\./,
    exampleIssuer: 'https://cognito-idp.REGION.amazonaws.com/POOL-ID',
    isHosted: true,
    defaults: {
      groupsClaim: 'cognito:groups',
      nameClaim: ['email', 'cognito:username'],
      // It refuses offline_access, and gives a refresh token unasked.
      scopes: ['openid', 'profile', 'email'],
      parameters: {},
      redirectUri: FIXED_REDIRECT,
    },
    toGetGroups: 'Add people to groups of the user pool.',
  },
  keycloak: {
    title: 'Keycloak',
    issuers: /\/realms\/[^/]+\/?$/,
    exampleIssuer: 'https://HOST/realms/REALM',
    defaults: { ...standard, nameClaim: ['email', 'preferred_username'], parameters: {} },
    toGetGroups: 'Give the client a Group Membership mapper named groups, with Full group path off.',
  },
  other: {
    title: 'your provider',
    issuers: /^/,
    exampleIssuer: 'https://login.example.com',
    defaults: standard,
    toGetGroups: 'Have the provider put the groups in the token, in the claim that oidc.groupsClaim names.',
  },
};

export function providerOf(issuer: string): ProviderName {
  return ProviderName.options.find((name) => recipes[name].issuers.test(issuer)) ?? 'other';
}

/** Okta's org server is the one with no path. It adds groups only for a scope, which a custom server refuses. */
export const isOktaOrgServer = (provider: ProviderName, issuer: string) =>
  provider === 'okta' && new URL(issuer).pathname === '/';

export function defaultsFor(provider: ProviderName, issuer: string): Defaults {
  const { defaults } = recipes[provider];
  return isOktaOrgServer(provider, issuer)
    ? { ...defaults, scopes: [...defaults.scopes, 'groups'] }
    : defaults;
}
