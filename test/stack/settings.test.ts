// The stack of a company that uses every setting under `aws`.
import { readDeployable } from '../../infra/deployable.ts';
import { synthesize, written } from '../support/stack/synthesized.ts';

const keyArn = (id) => `arn:aws:kms:eu-west-1:123456789012:key/${id}`;
const endpoints = {
  vra8: { platform: 'vra8', url: 'https://vra.example.com', credentials: { secret: 'tenure/vra8' } },
};
const azure = {
  platform: 'azure',
  tenant: 't',
  subscription: 's',
  credentials: { federated: { clientId: 'app' } },
};
const aws = {
  stackName: 'Machines',
  vpc: {
    id: 'vpc-0123abcd',
    subnets: ['subnet-0123abcd', 'subnet-4567abcd'],
    securityGroups: ['sg-0123abcd'],
  },
  secretKeys: [keyArn('secrets')],
  logRetentionDays: 400,
  requestsPerSecond: 7,
  existingTable: 'Restored',
  existingKey: keyArn('sealing'),
};

const ticketFunction = 'arn:aws:lambda:eu-west-1:111122223333:function:ticket';
const hooks = [
  { name: 'ticket', on: 'before-destroy', lambda: ticketFunction },
  {
    name: 'ipam',
    on: 'after-destroy',
    webhook: 'https://ipam.example.com',
    headers: { secret: 'tenure/ipam' },
  },
];

let synthesized;
const company = () => (synthesized ??= synthesize({ endpoints: { ...endpoints, azure }, aws, hooks }));

/** The properties of each resource of a type, by the first word of its id. */
const each = (type) =>
  Object.entries(company().template.Resources)
    .filter(([, { Type }]) => Type === `AWS::${type}`)
    .map(([id, { Properties }]) => ({ owner: /^Service([A-Z][a-z]+)/.exec(id)[1], ...Properties }));

const whoHas = (isIt) =>
  each('IAM::Policy')
    .filter(({ PolicyDocument }) => PolicyDocument.Statement.some(isIt))
    .map(({ owner }) => owner);

test('only the step may call a hook’s function or read its secret, and a callback needs no token', () => {
  const names = (text) => (statement) => JSON.stringify(statement).includes(text);
  const statements = each('IAM::Policy').flatMap(({ PolicyDocument }) => PolicyDocument.Statement);

  expect([whoHas(names(ticketFunction)), whoHas(names('tenure/ipam'))]).toEqual([['Step'], ['Step']]);
  expect(statements.filter(names(ticketFunction))).toEqual([
    { Effect: 'Allow', Action: 'lambda:InvokeFunction', Resource: ticketFunction },
  ]);
  expect(
    each('ApiGatewayV2::Route').filter(({ AuthorizationType }) => AuthorizationType === 'NONE'),
  ).toMatchObject([{ RouteKey: 'POST /v1/callbacks/{name}' }]);
});

test('it has the name and the limits that were asked for, and passes cdk-nag', () => {
  expect(company()).toMatchObject({ stackName: 'Machines', nag: { violations: [] } });
  expect(new Set(each('Logs::LogGroup').map(({ RetentionInDays }) => RetentionInDays))).toEqual(
    new Set([400]),
  );
  expect(each('ApiGatewayV2::Stage')).toMatchObject([{ DefaultRouteSettings: { ThrottlingRateLimit: 7 } }]);
});

test('without oidc, only a signature or a hook’s secret opens the API', () => {
  expect(each('ApiGatewayV2::Route')).toMatchObject([
    { AuthorizationType: 'AWS_IAM' },
    { RouteKey: 'POST /v1/callbacks/{name}' },
  ]);
  expect(each('CloudFront::Distribution')).toEqual([]);
});

describe('with oidc', () => {
  const oidc = { issuer: 'https://login.example.com', clientId: 'tenure' };

  test('the console can have a name of its own, which notices then link to', () => {
    const consoleDomain = {
      name: 'vms.example.com',
      certificate: 'arn:aws:acm:us-east-1:123456789012:certificate/ours',
    };

    const { template, nag } = synthesize({ endpoints, oidc, aws: { consoleDomain } });

    const { DistributionConfig } = Object.values(template.Resources).find(({ Type }) =>
      Type.endsWith('::Distribution'),
    ).Properties;
    expect(DistributionConfig).toMatchObject({
      Aliases: ['vms.example.com'],
      ViewerCertificate: {
        AcmCertificateArn: consoleDomain.certificate,
        MinimumProtocolVersion: expect.stringMatching(/^TLSv1.[23]/),
      },
    });
    expect(template.Outputs.ConsoleUrl.Value).toBe('https://vms.example.com');
    expect(JSON.stringify(template)).toContain('"TENURE_CONSOLE":"https://vms.example.com"');
    expect(nag.violations).toEqual([]);
  });

  test('the console can be left out, and with a VPC no deploy depends on API Gateway reaching the provider', () => {
    const { template, nag } = synthesize({ endpoints, oidc, aws: { webConsole: false, vpc: aws.vpc } });

    expect(JSON.stringify(template)).not.toMatch(/CloudFront|TENURE_CONSOLE|::Authorizer|VPCEndpoint/);
    expect(JSON.stringify(template)).toContain('ANY /v1/{proxy+}');
    expect(nag.violations).toEqual([]);
  });
});

test('the functions that reach out are in the VPC, and their code cannot touch its interfaces', () => {
  const inside = each('Lambda::Function').filter(({ VpcConfig }) => VpcConfig);
  const names = ['Api', 'Admit', 'Step', 'Refresh', 'Notify'];
  const onInterfaces =
    (effect) =>
    ({ Effect, Action }) =>
      Effect === effect && Action.includes('ec2:CreateNetworkInterface');

  expect(inside).toMatchObject(
    names.map((owner) => ({
      owner,
      VpcConfig: { SubnetIds: aws.vpc.subnets, SecurityGroupIds: aws.vpc.securityGroups },
    })),
  );
  expect([whoHas(onInterfaces('Allow')), whoHas(onInterfaces('Deny'))]).toEqual([names, names]);
});

test('only those that call platforms may use the secrets’ key, and only through Secrets Manager', () => {
  const usesKey = ({ Resource }) => [Resource].flat().includes(keyArn('secrets'));

  expect(whoHas(usesKey)).toEqual(['Api', 'Admit', 'Step', 'Refresh']);
  expect(
    whoHas((statement) => usesKey(statement) && !statement.Condition?.StringEquals['kms:ViaService']),
  ).toEqual([]);
});

test('a restored table and its key take the place of new ones, for every function', () => {
  const isOnIndex = ({ Resource }) => JSON.stringify(Resource).includes(':table/Restored/index/due');

  expect([...each('DynamoDB::Table'), ...each('KMS::Key')]).toEqual([]);
  for (const { Environment } of each('Lambda::Function'))
    expect(Environment.Variables).toMatchObject({ TENURE_TABLE: 'Restored', TENURE_KEY: aws.existingKey });
  expect(whoHas(isOnIndex)).toEqual(['Api', 'Tick']);
});

test.each([
  [{ aws: { logRetentionDays: 100 } }, /:12: aws.logRetentionDays: Must be one of/],
  [{ aws: { secretKeys: ['alias/mine'] } }, /:13: aws.secretKeys\[0\]: Must be a key’s ARN/],
  [
    { oidc: { issuer: 'http://127.0.0.1:9000', clientId: 'tenure' } },
    /:12: oidc.issuer: On AWS this must be https/,
  ],
])('%j is refused with its line', (wrong, message) => {
  expect(() => readDeployable(written({ endpoints, ...wrong }))).toThrow(message);
});

test('only the functions that call platforms may ask for a token, briefly and for Azure, and their roles are an output', () => {
  const Condition = {
    'ForAllValues:StringEquals': { 'sts:IdentityTokenAudience': ['api://AzureADTokenExchange'] },
    NumericLessThanEquals: { 'sts:DurationSeconds': 300 },
  };
  const statements = each('IAM::Policy').flatMap(({ PolicyDocument }) => PolicyDocument.Statement);
  const isForTokens = ({ Action }) => Action === 'sts:GetWebIdentityToken';

  expect(whoHas(isForTokens).sort()).toEqual(['Admit', 'Api', 'Refresh', 'Step']);
  expect(statements.filter(isForTokens)).toMatchObject(Array(4).fill({ Condition }));
  expect(JSON.stringify(company().template.Outputs.PlatformRoleArns).match(/Fn::GetAtt/g)).toHaveLength(4);
});
