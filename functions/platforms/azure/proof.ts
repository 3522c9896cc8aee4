// How an application proves to Microsoft Entra who it is: by a secret, by a certificate, or by a token from AWS.
import { createHash, createPrivateKey, randomUUID, X509Certificate } from 'node:crypto';
import { SignJWT } from 'jose/jwt/sign';
import * as z from 'zod';
import { Refusal } from '../../../model/problem.ts';

const ASSERTION_SECONDS = 5 * 60;

export const Credentials = z.union([
  z.object({ clientId: z.string(), clientSecret: z.string() }),
  // As `az ad sp create-for-rbac` prints them.
  z
    .object({ appId: z.string(), password: z.string() })
    .transform(({ appId, password }) => ({ clientId: appId, clientSecret: password })),
  // The Azure CLI writes the key and the certificate to one file.
  z.object({ clientId: z.string(), certificate: z.string(), privateKey: z.string().optional() }),
  z.object({ clientId: z.string(), identityToken: z.function({ input: [], output: z.promise(z.string()) }) }),
]);
type Credentials = z.infer<typeof Credentials>;

/** The fields of the token request. `audience` is that request's own address. */
export async function proofOf(
  credentials: Credentials,
  audience: string,
  now: string,
): Promise<Record<string, string>> {
  if ('clientSecret' in credentials) return { client_secret: credentials.clientSecret };
  return {
    client_assertion_type: 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer',
    client_assertion: await ('identityToken' in credentials
      ? credentials.identityToken()
      : signed(credentials, audience, now)),
  };
}

/** https://learn.microsoft.com/entra/identity-platform/certificate-credentials */
function signed(
  credentials: Extract<Credentials, { certificate: string }>,
  audience: string,
  now: string,
): Promise<string> {
  const { clientId } = credentials;
  const { certificate, key } = keyPairOf(credentials);
  const seconds = Math.floor(Date.parse(now) / 1000);
  const thumbprint = createHash('sha256').update(certificate.raw).digest('base64url');
  const times = { iat: seconds, nbf: seconds, exp: seconds + ASSERTION_SECONDS };
  return new SignJWT({ aud: audience, iss: clientId, sub: clientId, jti: randomUUID(), ...times })
    .setProtectedHeader({ alg: 'PS256', typ: 'JWT', 'x5t#S256': thumbprint })
    .sign(key);
}

function keyPairOf({
  clientId,
  certificate: pem,
  privateKey = pem,
}: Extract<Credentials, { certificate: string }>) {
  const refuse = (why: string) =>
    new Refusal('endpoint-misconfigured', `The credentials of the application ${clientId} ${why}.`);
  function read<Part>(what: string, parse: () => Part): Part {
    try {
      return parse();
    } catch {
      throw refuse(`hold no ${what}`);
    }
  }
  const certificate = read('certificate in PEM form', () => new X509Certificate(pem));
  const key = read('private key in PEM form that is not encrypted', () => createPrivateKey(privateKey));
  if (!certificate.checkPrivateKey(key)) throw refuse('hold a key that is not the first certificate’s');
  if (key.asymmetricKeyType !== 'rsa' || (key.asymmetricKeyDetails?.modulusLength ?? 0) < 2048)
    throw refuse('need an RSA key of at least 2,048 bits');
  return { certificate, key };
}
