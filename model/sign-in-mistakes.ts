// Settings with which nobody could sign in, and that can be told without asking the provider.
import { isOktaOrgServer, type ProviderName, recipes } from './identity-providers.ts';

interface Settings {
  provider: ProviderName;
  issuer: string;
  audience?: string;
  scopes: string[];
}

interface Mistake {
  setting: keyof Settings;
  isMade: (settings: Settings) => boolean;
  message: string;
}

const mistakes: Mistake[] = [
  {
    setting: 'issuer',
    isMade: ({ issuer }) => /\/\.well-known\/|\/(authorize|token|openid-connect\/auth)\/?$|[?#]/.test(issuer),
    message:
      'Must be the "issuer" in the provider’s discovery document, and not the address of one of its pages.',
  },
  {
    setting: 'issuer',
    isMade: ({ issuer }) =>
      /^https:\/\/login\.microsoftonline\.\w+\/(?![\da-f-]{36}\/v2\.0\/?$)/.test(issuer),
    message: `Must be ${recipes.entra.exampleIssuer}, with the tenant’s id in lower case. No token has a domain, common or organizations as its issuer.`,
  },
  {
    setting: 'issuer',
    isMade: ({ provider, issuer }) => provider !== 'other' && /(?<!sts\.windows\.net\/.*)\/$/.test(issuer),
    message: 'Must not end in a slash, since this provider’s tokens do not.',
  },
  {
    setting: 'issuer',
    isMade: ({ issuer }) => /^https:\/\/[^/]+-admin\.okta[\w-]*\.com/.test(issuer),
    message: `That is the admin console. The issuer has no -admin: ${recipes.okta.exampleIssuer}.`,
  },
  {
    setting: 'issuer',
    isMade: ({ issuer }) => /^https:\/\/[^/]+\.amazoncognito\.com/.test(issuer),
    message: `That is the user pool’s domain, which belongs in origins. The issuer is ${recipes.cognito.exampleIssuer}.`,
  },
  {
    setting: 'audience',
    isMade: ({ provider, issuer, audience }) => !!audience && isOktaOrgServer(provider, issuer),
    message: 'Only Okta can verify its org server’s access tokens. Leave this out, or use a custom server.',
  },
  {
    setting: 'audience',
    isMade: ({ provider, issuer, audience }) =>
      provider === 'entra' && issuer.endsWith('/v2.0') && !!audience?.includes('://'),
    message: 'In Entra ID’s v2.0 tokens the audience is the API’s client id, and not its URI.',
  },
  {
    setting: 'scopes',
    isMade: ({ provider, scopes }) => provider === 'cognito' && scopes.includes('offline_access'),
    message: 'Cognito refuses offline_access, and gives a refresh token without it.',
  },
];

export const mistakesIn = (settings: Settings) => mistakes.filter(({ isMade }) => isMade(settings));
