// What `tenure doctor` finds out about the identity provider, before a person tries to sign in.
import * as z from 'zod';
import { failed, type InstallationFinding as Finding, passed, skipped } from '../../../model/checkup.ts';
import type { Config } from '../../../model/config.ts';
import { messageOf } from '../../../model/problem.ts';
import type { Oidc } from '../../../model/sign-in.ts';
import { countOf } from '../../../model/wording.ts';
import type { ReadCredentials } from '../../lifecycle/ports/infrastructure.ts';
import type { Ports } from '../../lifecycle/services.ts';
import { layerOf } from '../../platforms/checkup.ts';
import { NoAnswer } from '../../platforms/transport.ts';
import type { Caller } from '../api/caller.ts';
import { type Discovery, ProviderDocuments } from '../identity/discovery.ts';

const Keys = z.object({ keys: z.array(z.object({ kty: z.string(), use: z.string().optional() })) });

const remedies = {
  dns: 'Check the spelling of oidc.issuer. An internal name needs aws.vpc, with a resolver that forwards to your DNS.',
  connection:
    'Check the host and the port in oidc.issuer, and the route and the firewall to it. The functions can also go through oidc.proxy.',
  tls: 'Set oidc.caFile to the authority that signed the provider’s certificate. The certificate must be in date, and name the issuer’s host.',
  answer: 'Set oidc.issuer to the "issuer" in the provider’s discovery document.',
};

export async function checkSignIn({ config, readCredentials }: Ports, caller: Caller): Promise<Finding[]> {
  return config.oidc
    ? [...(await checkProvider(config.oidc, config, readCredentials)), checkClaims(caller)]
    : [];
}

export function checkProvider(
  oidc: Oidc,
  { aws }: Config,
  readCredentials?: ReadCredentials,
): Promise<Finding[]> {
  const documents = new ProviderDocuments(oidc, readCredentials);
  return documents.discover().then(
    async (found) => [
      checkIssuer(oidc, found),
      await checkKeys(documents, found).catch((error: unknown) => unreadable('keys', oidc, error)),
      ...(aws?.webConsole === false ? [] : [checkOrigins(oidc, found)]),
    ],
    (error: unknown) => [unreadable('issuer', oidc, error)],
  );
}

function unreadable(name: Finding['name'], { issuer, verifiedBy }: Oidc, error: unknown): Finding {
  const detail = `${issuer} cannot be read: ${messageOf(error)}.`;
  if (!(error instanceof NoAnswer)) return failed(name, detail, remedies.answer);
  return verifiedBy === 'gateway'
    ? skipped(name, `${detail} Only API Gateway has to reach it.`)
    : failed(name, detail, remedies[layerOf(error)]);
}

function checkIssuer({ issuer }: Oidc, found: Discovery): Finding {
  return found.issuer === issuer
    ? passed('issuer', `${issuer} answers, and calls itself that.`)
    : failed(
        'issuer',
        `The provider calls itself ${found.issuer}, but oidc.issuer is ${issuer}.`,
        remedies.answer,
      );
}

async function checkKeys(documents: ProviderDocuments, { jwks_uri: url }: Discovery): Promise<Finding> {
  const { keys = [] } = Keys.safeParse(await documents.read(url)).data ?? {};
  return keys.some(({ kty, use = 'sig' }) => kty === 'RSA' && use === 'sig')
    ? passed('keys', 'The provider publishes an RSA key for signatures.')
    : failed(
        'keys',
        `${url} has no RSA key for signatures.`,
        'Have the provider sign this client’s tokens with RS256.',
      );
}

function checkOrigins({ issuer, origins }: Oidc, found: Discovery): Finding {
  const allowed = [issuer, ...origins].map((address) => new URL(address).origin);
  const called = [found.token_endpoint, found.revocation_endpoint].flatMap((url) =>
    url ? new URL(url).origin : [],
  );
  const missing = [...new Set(called)].filter((origin) => !allowed.includes(origin)).join(' and ');
  return missing
    ? failed(
        'origins',
        `The web console may not call ${missing}, where tokens come from.`,
        `Add ${missing} to oidc.origins.`,
      )
    : passed('origins', 'The web console may call the provider’s token endpoint.');
}

/** No provider publishes what its tokens will hold, so only a real one can show it. */
export function checkClaims({ name, principal, groups, isPerson }: Caller): Finding {
  if (!isPerson)
    return skipped(
      'claims',
      'This check needs a token from the provider. Run: tenure doctor --config FILE --sign-in',
    );
  const inGroups = countOf(groups.length, 'group');
  return passed(
    'claims',
    name === principal
      ? `Your token has ${inGroups}, but nothing in oidc.nameClaim, so the audit trail calls you ${name}.`
      : `Your token names you ${name}, with ${inGroups}.`,
  );
}
