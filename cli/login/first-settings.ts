// The part of `tenure init` that is about signing in.
import { defaultsFor, ProviderName, providerOf, recipes } from '../../model/identity-providers.ts';
import type { Oidc } from '../../model/sign-in.ts';
import { UsageError } from '../exit.ts';
import type { Terminal } from '../terminal.ts';

const names = ProviderName.options.join(', ');

/** The recipe is written out, so that the file shows what to register and a later default does not change it. */
export async function signInSettings(
  terminal: Terminal,
  { signIn, issuer: givenIssuer, clientId }: Record<string, string | undefined>,
  setting: (name: string, question: string) => Promise<string>,
): Promise<object | undefined> {
  const answer =
    signIn ??
    (givenIssuer ? providerOf(givenIssuer) : undefined) ??
    (await terminal.choose('Your identity provider, if you have one yet', ProviderName.options));
  if (!answer && !clientId) return undefined;
  const provider = ProviderName.safeParse(answer).data;
  if (!provider) throw new UsageError(`Give --sign-in, as one of ${names}.`);

  const issuer = await setting('issuer', `The issuer, such as ${recipes[provider].exampleIssuer}`);
  const client = await setting('client-id', 'The id of the public client that you have registered');
  // Its token endpoint is not at the issuer, and the web console may call only what is named.
  const domain =
    provider === 'cognito' &&
    (await setting(
      'login-domain',
      'The user pool’s domain, such as https://NAME.auth.REGION.amazoncognito.com',
    ));
  return {
    provider,
    issuer,
    clientId: client,
    ...(URL.canParse(issuer) && defaultsFor(provider, issuer)),
    ...(domain && { origins: [domain] }),
  };
}

export function stepsAtProvider({ provider, redirectUri }: Oidc): string[] {
  const { title, toGetGroups } = recipes[provider];
  return [
    `In ${title}, give the client the redirect address ${redirectUri}, and after the deploy the stack’s ConsoleUrl with /callback. See docs/guides/sign-in.md.`,
    toGetGroups,
  ];
}
