// How people sign in, through their OpenID Connect provider.
import * as z from 'zod';
import { CredentialSource, ProxyAddress, SecureAddress } from './address.ts';
import { Text } from './fields.ts';
import { defaultsFor, ProviderName, providerOf } from './identity-providers.ts';
import { mistakesIn } from './sign-in-mistakes.ts';

const RedirectUri = z
  .string()
  .regex(
    /^http:\/\/(127\.0\.0\.1|localhost)(:\d{1,5})?\/[\w/-]*$/,
    'Must be on loopback, such as http://127.0.0.1:7412/callback.',
  );

const Claims = z.union([Text, z.array(Text).min(1)]);

/** The `oidc` of the configuration. What is left out comes from the provider's recipe. */
export const Oidc = z
  .strictObject({
    issuer: SecureAddress,
    clientId: Text,
    /** Needed only where the issuer does not show it. */
    provider: ProviderName.optional(),
    /** With one, clients send the access token. Without, the ID token, whose audience is the client. */
    audience: Text.optional(),
    /** Of several, all count. */
    groupsClaim: Claims.optional(),
    /** Of several, the first that the token has. */
    nameClaim: Claims.optional(),
    scopes: z
      .array(Text)
      .refine((scopes) => scopes.includes('openid'), 'Must include openid.')
      .optional(),
    /** More for the authorization request. */
    parameters: z.record(Text, Text).optional(),
    /** Without a port, `tenure login` takes a free one. */
    redirectUri: RedirectUri.optional(),
    /** Where the provider's token endpoint is, if not at the issuer. The web console may call no other place. */
    origins: z.array(SecureAddress).max(5).default([]),
    /** Who reads the provider's keys on AWS. API Gateway can do so only over the internet. */
    verifiedBy: z.enum(['gateway', 'function']).optional(),
    /** These three are the function's way to the provider. */
    caFile: z.string().min(1).optional(),
    proxy: ProxyAddress.optional(),
    proxyCredentials: CredentialSource.optional(),
  })
  .refine(({ proxy, proxyCredentials }) => proxy ?? !proxyCredentials, {
    path: ['proxy'],
    error: 'Required with proxyCredentials.',
  })
  .transform(({ provider: named, ...given }) => {
    const provider = named ?? providerOf(given.issuer);
    return { ...defaultsFor(provider, given.issuer), ...given, provider };
  })
  .superRefine((oidc, context) => {
    for (const { setting, message } of mistakesIn(oidc))
      context.addIssue({ code: 'custom', path: [setting], message });
  });
/** As the functions get it, with the text of its `caFile`. */
export type Oidc = z.infer<typeof Oidc> & { ca?: string };

export const audienceOf = ({ audience, clientId }: Oidc): string => audience ?? clientId;

/** What a client is told before it has a token. None of it is secret. */
export const SignIn = z.object({
  issuer: SecureAddress,
  clientId: z.string(),
  scopes: z.array(z.string()),
  parameters: z.record(z.string(), z.string()),
  redirectUri: RedirectUri,
  /** Which of the provider's tokens the API takes as its bearer token. */
  token: z.enum(['id', 'access']),
  /** What an access token must be for. */
  audience: z.string().optional(),
  provider: ProviderName.optional(),
});
export type SignIn = z.infer<typeof SignIn>;

export const SIGN_IN_PATH = '/v1/sign-in';

/** Whom a token is for. Cognito's access tokens have no aud, and API Gateway then goes by client_id. */
export function audiencesIn({ aud, client_id }: { aud?: unknown; client_id?: unknown }): string[] {
  return [aud ?? client_id].flat().filter((audience) => typeof audience === 'string');
}
