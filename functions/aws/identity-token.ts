// Has AWS vouch for the function's role, so that a platform can let it in with no stored secret.
import { GetWebIdentityTokenCommand, type STSClient } from '@aws-sdk/client-sts';
import { type Federation, IDENTITY_TOKEN_SECONDS } from '../../model/address.ts';
import { messageOf, Refusal } from '../../model/problem.ts';

const remedies: Record<string, string> = {
  OutboundWebIdentityFederationDisabledException:
    'Run "aws iam enable-outbound-web-identity-federation" in the account.',
  AccessDenied: 'The caller needs sts:GetWebIdentityToken for that audience.',
  CredentialsProviderError: 'Logging in by federation needs AWS credentials.',
};

/** The token is asked for at each login. It is no part of the credentials, whose change would end the session. */
export function federatedCredentials(client: STSClient, { clientId, audience }: Federation) {
  async function identityToken(): Promise<string> {
    const request = {
      Audience: [audience],
      SigningAlgorithm: 'RS256',
      DurationSeconds: IDENTITY_TOKEN_SECONDS,
    };
    try {
      return (await client.send(new GetWebIdentityTokenCommand(request))).WebIdentityToken ?? '';
    } catch (error) {
      const remedy = remedies[(error as Error).name];
      if (!remedy) throw error;
      throw new Refusal(
        'endpoint-misconfigured',
        `AWS gave no token for ${audience}. ${remedy} AWS said: ${messageOf(error)}`,
      );
    }
  }
  return { clientId, identityToken };
}
