import { writeFileSync } from 'node:fs';
import { GetWebIdentityTokenCommand, STSClient } from '@aws-sdk/client-sts';
import { UnsecuredJWT } from 'jose';
import { generate } from 'selfsigned';
import { federatedCredentials } from '../../functions/aws/identity-token.ts';
import { application } from '../../simulator/azure/seed.ts';
import { awsError, inputsOf, mocked } from '../support/aws-faults.ts';
import { deploying, server } from '../support/azure.ts';
import { startQuickly } from '../support/platforms.ts';

const { clientId } = application;
const web = deploying(server('web'));
const refusalOf = async (tenure) => (await tenure.api.post('/v1/deployments', web)).body;

describe('with a certificate', () => {
  let own, other, elliptic;
  beforeAll(async () => {
    const made = (options = {}) => generate([{ name: 'commonName', value: 'Tenure' }], options);
    [own, other, elliptic] = await Promise.all([
      made(),
      made(),
      made({ keyType: 'ec', algorithm: 'sha256' }),
    ]);
  });

  async function startWith(credentials) {
    const tenure = await startQuickly({ azure: { certificates: [own.cert] } });
    writeFileSync(
      tenure.sim.config.endpoints.azure.credentials.file,
      JSON.stringify({ clientId, ...credentials }),
    );
    return tenure;
  }

  test.each([
    ['in one text, as the Azure CLI writes them', () => ({ certificate: `${own.private}\n${own.cert}` })],
    ['apart', () => ({ certificate: own.cert, privateKey: own.private })],
  ])('the key and the certificate log in, %s', async (_, credentials) => {
    const tenure = await startWith(credentials());

    expect((await tenure.provision(web)).status).toBe('ready');
  });

  test.each([
    ['is not registered', () => ({ certificate: other.cert, privateKey: other.private })],
    ['hold no private key', () => ({ certificate: own.cert })],
    ['hold no certificate', () => ({ certificate: own.private })],
    ['not the first certificate’s', () => ({ certificate: own.cert, privateKey: other.private })],
    ['need an RSA key', () => ({ certificate: elliptic.cert, privateKey: elliptic.private })],
  ])('the refusal says "%s", and quotes no key', async (why, credentials) => {
    const { detail } = await refusalOf(await startWith(credentials()));

    expect(detail).toContain(why);
    expect(detail).not.toContain('BEGIN');
  });
});

describe('with no stored secret', () => {
  const audience = 'api://AzureADTokenExchange';
  const [issuer, role] = ['https://account.tokens.sts.global.api.aws', 'arn:aws:iam::123456789012:role/step'];

  async function startFederated(subject) {
    const { client, mock } = mocked(STSClient);
    const tenure = await startQuickly(
      { azure: { federatedCredentials: [{ issuer, subject, audience }] } },
      {
        byEndpoint: { azure: { credentials: { federated: { clientId } } } },
        adjustHost: (host) => ({
          ...host,
          readCredentials: async ({ federated }) => federatedCredentials(client, federated),
        }),
      },
    );
    mock.on(GetWebIdentityTokenCommand).callsFake(({ Audience: [aud], DurationSeconds }) => ({
      WebIdentityToken: new UnsecuredJWT({
        iss: issuer,
        sub: role,
        aud,
        exp: tenure.clock.time / 1000 + DurationSeconds,
      }).encode(),
    }));
    return { tenure, mock };
  }

  test('one token from AWS opens a session that all the functions share', async () => {
    const { tenure, mock } = await startFederated(role);

    await tenure.provision(web);

    expect(inputsOf(mock, GetWebIdentityTokenCommand)).toEqual([
      { Audience: [audience], SigningAlgorithm: 'RS256', DurationSeconds: 300 },
    ]);
  });

  test('a role that the application does not trust is named', async () => {
    const { tenure } = await startFederated('another role');

    expect(await refusalOf(tenure)).toMatchObject({
      code: 'login-refused',
      detail: expect.stringContaining(role),
    });
  });

  test('an account that has not switched federation on is told how', async () => {
    const { tenure, mock } = await startFederated(role);
    mock.on(GetWebIdentityTokenCommand).rejects(awsError('OutboundWebIdentityFederationDisabledException'));

    expect((await refusalOf(tenure)).detail).toContain('aws iam enable-outbound-web-identity-federation');
  });
});
