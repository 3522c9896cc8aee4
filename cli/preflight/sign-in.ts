// Tries a configuration's `oidc` from this machine, with the code that will later judge people's tokens.
import { callerOf, whyNoRole } from '../../functions/handlers/api/caller.ts';
import { signInFor } from '../../functions/handlers/api/sign-in.ts';
import { checkClaims, checkProvider } from '../../functions/handlers/checkup/sign-in.ts';
import { ProviderTokens } from '../../functions/handlers/identity/tokens.ts';
import { type AnyFinding, failed, passed, skipped } from '../../model/checkup.ts';
import type { Config } from '../../model/config.ts';
import { messageOf } from '../../model/problem.ts';
import { audienceOf, type Oidc } from '../../model/sign-in.ts';
import { authorize, revoke, type Way } from '../login/flow.ts';
import type { Terminal } from '../terminal.ts';

export async function checkSignInSettings(
  terminal: Terminal,
  config: Config,
  way?: Way,
): Promise<AnyFinding[]> {
  if (!config.oidc) return [];
  // People must reach the provider whoever verifies their tokens, and the proxy is only the function's.
  const oidc = { ...config.oidc, verifiedBy: undefined, proxy: undefined, proxyCredentials: undefined };
  const ofProvider = await checkProvider(oidc, config);
  if (ofProvider.some(({ name, status }) => name === 'issuer' && status === 'failed')) return ofProvider;
  if (!way)
    return [...ofProvider, skipped('token', 'Add --sign-in to check a real token’s audience and claims.')];

  const ofToken = await trySignIn(terminal, config, oidc, way).catch((error: unknown) => [
    failed(
      'token',
      messageOf(error),
      'Compare oidc, and the client at the provider, with docs/guides/sign-in.md.',
    ),
  ]);
  return [...ofProvider, ...ofToken];
}

async function trySignIn(terminal: Terminal, config: Config, oidc: Oidc, way: Way): Promise<AnyFinding[]> {
  const signIn = signInFor(config);
  const { token, refreshToken } = await authorize(terminal, signIn, way);
  await revoke(terminal, { signIn, refreshToken });
  const caller = callerOf({ jwt: { claims: await new ProviderTokens(oidc).claimsOf(token) } }, config, token);

  const why = whyNoRole(caller);
  return [
    passed('token', `The provider gave you a token for ${audienceOf(oidc)}, which Tenure will accept.`),
    why
      ? failed(
          'claims',
          `You would have no role. ${why}`,
          'See "When it does not work" in docs/guides/sign-in.md.',
        )
      : checkClaims(caller),
  ];
}
