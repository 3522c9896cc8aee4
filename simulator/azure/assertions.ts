// What Microsoft Entra asks of a JWT that stands in for a client secret.
import { createHash, X509Certificate } from 'node:crypto';
import { decodeJwt, decodeProtectedHeader, jwtVerify } from 'jose';
import { application } from './seed.ts';
import type { Cloud } from './state.ts';

export type Denial = [code: number, why: string];

export async function denialOf(
  cloud: Cloud,
  form: URLSearchParams,
  address: string,
): Promise<Denial | undefined> {
  if (form.get('client_assertion_type') !== 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer')
    return [7_000_219, 'The client_assertion_type is missing or not supported.'];
  const assertion = form.get('client_assertion') ?? '';
  try {
    return decodeJwt(assertion).iss === application.clientId
      ? await byCertificate(cloud, assertion, address)
      : byFederation(cloud, assertion);
  } catch {
    return [700_027, 'Client assertion failed validation.'];
  }
}

async function byCertificate(
  { switches, world }: Cloud,
  assertion: string,
  audience: string,
): Promise<Denial | undefined> {
  const thumbprint = decodeProtectedHeader(assertion)['x5t#S256'];
  const certificate = switches.certificates
    .map((pem) => new X509Certificate(pem))
    .find(({ raw }) => createHash('sha256').update(raw).digest('base64url') === thumbprint);
  if (!certificate)
    return [
      700_027,
      'The certificate used to sign the client assertion is not registered on the application.',
    ];
  await jwtVerify(assertion, certificate.publicKey, {
    ...{ algorithms: ['PS256'], audience, subject: application.clientId },
    ...{ requiredClaims: ['exp', 'nbf', 'jti'], currentDate: new Date(world.now) },
  });
  return undefined;
}

/** The simulator fetches no issuer's keys, so it checks the claims and not the signature. */
function byFederation({ switches, world }: Cloud, assertion: string): Denial | undefined {
  const { iss, sub = '', aud, exp = 0 } = decodeJwt(assertion);
  if (exp * 1000 <= world.now) return [700_024, 'Client assertion is not within its valid time range.'];
  const isTrusted = switches.federatedCredentials.some(
    ({ issuer, subject, audience }) => issuer === iss && subject === sub && audience === aud,
  );
  return isTrusted
    ? undefined
    : [700_213, `No matching federated identity record found for presented assertion subject '${sub}'.`];
}
