// The stack of a company that allows no public endpoint.
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { readDeployable } from '../../infra/deployable.ts';
import { allows } from '../support/stack/permissions.ts';
import { synthesize, written } from '../support/stack/synthesized.ts';
import { functions as publicFunctions, viewOf } from '../support/stack/template.ts';

const example = parse(readFileSync('examples/private.yaml', 'utf8'));
const { vpc } = example.aws;
const certificateIn = (region) => `arn:aws:acm:${region}:123456789012:certificate/ours`;

let made;
const stack = () => (made ??= viewOf(synthesize(example)));
const each = (type, view = stack()) =>
  view.resourcesOf(type).map(({ id, Properties }) => ({ id, ...Properties }));
const endpointFor = (service) =>
  each('EC2::VPCEndpoint').find(({ ServiceName }) => ServiceName.endsWith(`.${service}`));

test('it passes cdk-nag, has nothing with a public address, and runs every function in the subnets', () => {
  const types = stack().resources.map(({ Type }) => Type);

  expect(stack().nag.violations).toEqual([]);
  expect(
    types.filter((type) => /CloudFront|ApiGatewayV2|S3|Lambda::Url|LoadBalanc|Custom/.test(type)),
  ).toEqual([]);
  expect(each('ApiGateway::RestApi')).toMatchObject([
    { EndpointConfiguration: { Types: ['PRIVATE'], VpcEndpointIds: [endpointFor('execute-api').id] } },
  ]);
  for (const { VpcConfig } of each('Lambda::Function')) expect(VpcConfig.SubnetIds).toEqual(vpc.subnets);
});

test('each function has the grants that it has in a public stack, and Lambda’s for the network', () => {
  const shown = (grants) => grants.map(({ action, resource }) => `${action} ${resource}`).sort();

  expect(Object.keys(stack().functions)).toEqual(Object.keys(publicFunctions));
  for (const [name, { grants }] of Object.entries(stack().functions))
    expect(shown(grants.filter(({ action }) => !action.startsWith('ec2:')))).toEqual(
      shown(publicFunctions[name].grants),
    );
});

test('there is an endpoint for each service that a function may call, and only the given networks reach the API’s', () => {
  const prefixes = Object.values(stack().functions).flatMap(({ grants }) =>
    grants.map(({ action }) => action.split(':')[0]),
  );
  // Lambda itself writes the logs and joins the VPC.
  const called = new Set(
    prefixes
      .filter((prefix) => prefix !== 'logs' && prefix !== 'ec2')
      .map((prefix) => prefix.replace(/^ses$/, 'email')),
  );
  const callers = each('EC2::SecurityGroup').find(({ id }) =>
    endpointFor('execute-api').SecurityGroupIds[0].startsWith(id),
  );

  expect(new Set(each('EC2::VPCEndpoint').map(({ ServiceName }) => ServiceName.split('.').at(-1)))).toEqual(
    new Set([...called, 'execute-api']),
  );
  expect(callers.SecurityGroupIngress).toMatchObject([
    { CidrIp: '10.20.0.0/16', FromPort: 443, ToPort: 443 },
  ]);
  expect(['kms', 'dynamodb', 'execute-api'].map((name) => endpointFor(name).PrivateDnsEnabled)).toEqual([
    true,
    false,
    false,
  ]);
  for (const { Environment } of each('Lambda::Function'))
    expect(JSON.stringify(Environment.Variables.AWS_ENDPOINT_URL_DYNAMODB)).toMatch(/https:\/\//);
});

test('the API’s policy denies every other source, and gives no role what its own policy does not', () => {
  const [{ Policy }] = each('ApiGateway::RestApi');
  const [deny, allow] = Policy.Statement;
  const grants = allow.Resource.map((resource) => ({ action: allow.Action, resource }));
  const isOpen = (call) => allows(grants, 'execute-api:Invoke', `execute-api:/tenure/${call}`);
  const source = { 'aws:SourceVpce': endpointFor('execute-api').id };

  expect(deny).toMatchObject({
    Effect: 'Deny',
    Resource: 'execute-api:/*',
    Condition: { StringNotEquals: source },
  });
  expect(['GET/', 'GET/console/disks', 'DELETE/v1/deployments/iam'].map(isOpen)).toEqual([true, true, true]);
  expect(['GET/iam/v1/me', 'POST/iam/v1/deployments/console/operations'].map(isOpen)).toEqual([false, false]);
  expect(each('ApiGateway::Method').filter(({ id }) => id.includes('iam'))).toMatchObject([
    { AuthorizationType: 'AWS_IAM' },
  ]);
});

test('synthesis says what the functions must reach, and the outputs where people go', () => {
  const { notes, outputs, functions } = stack();

  for (const place of [
    'DynamoDB, through a VPC endpoint that this stack makes',
    'vra.corp.example.com',
    'sso.corp.example.com',
    'tenure/slack',
  ])
    expect(notes).toContain(place);
  expect(outputs.Url.Value).toContain(`-${endpointFor('execute-api').id}.execute-api.eu-west-1.`);
  expect(functions.notify.variables.TENURE_CONSOLE).toBe(`${outputs.Url.Value}/console`);
});

test('with endpoints of its own, a company gets none, and the API takes calls from its VPC alone', () => {
  const own = viewOf(
    synthesize({
      ...example,
      aws: { private: true, vpc: { ...vpc, allowFrom: undefined, endpoints: false } },
    }),
  );

  expect([each('EC2::VPCEndpoint', own), own.nag.violations]).toEqual([[], []]);
  expect(each('ApiGateway::RestApi', own)[0].Policy.Statement[0].Condition).toEqual({
    StringNotEquals: { 'aws:SourceVpc': vpc.id },
  });
  expect(own.notes).toMatch(/KMS, through your own VPC endpoint[^]*execute-api/);
  expect(JSON.stringify(own.resources)).not.toContain('AWS_ENDPOINT_URL');
});

const domainIn = (region) => ({ name: 'vms.example.com', certificate: certificateIn(region) });
const internal = { issuer: 'https://sso.corp.internal', clientId: 'tenure' };

test.each([
  [{ aws: { private: true } }, 'aws.private: A private installation needs aws.vpc'],
  [{ aws: { vpc } }, 'aws.vpc.allowFrom: This limits nothing without aws.private'],
  [
    { aws: { private: true, vpc: { ...vpc, endpoints: false } } },
    'aws.vpc.allowFrom: This is for the endpoint that the stack makes',
  ],
  [
    { aws: { private: true, vpc: { ...vpc, allowFrom: ['0.0.0.0/0'] } } },
    'allowFrom[0]: Must name your own networks',
  ],
  [
    { aws: { private: true, vpc: { ...vpc, subnets: ['10.20.1.0/24'] } } },
    'subnets[0]: Must be an id such as subnet-',
  ],
  [{ aws: { private: true, vpc: { ...vpc, endpoints: ['s3'] } } }, 'aws.vpc.endpoints'],
  [
    { aws: { ...example.aws, consoleDomain: domainIn('us-east-1') } },
    'must be in the stack’s region, eu-west-1',
  ],
  [{ aws: { consoleDomain: domainIn('eu-west-1') } }, 'certificate: Must be in us-east-1'],
  [{ aws: {}, oidc: internal }, 'oidc.issuer: sso.corp.internal is an internal name'],
  [
    { oidc: { ...example.oidc, verifiedBy: 'gateway' } },
    'oidc.verifiedBy: API Gateway verifies tokens only in a public',
  ],
  [{ oidc: { ...example.oidc, caFile: 'tenure.json' } }, 'oidc.caFile: Must be a certificate'],
  [
    { oidc: { ...internal, issuer: 'https://cognito-idp.eu-west-1.amazonaws.com/pool' } },
    'only if origins has it',
  ],
])('%j is refused at synthesis', (wrong, message) => {
  expect(() => readDeployable(written({ ...example, ...wrong }), {}, 'eu-west-1')).toThrow(message);
});

const okta = { issuer: 'https://acme.okta.com/oauth2/default', clientId: 'tenure' };
const keycloak = { issuer: 'https://sso.example.com/realms/staff', clientId: 'tenure' };
const inVpc = { vpc: { id: vpc.id, subnets: vpc.subnets } };

test.each([
  ['gateway', keycloak, {}],
  ['function', keycloak, inVpc],
  ['gateway', { ...keycloak, verifiedBy: 'gateway' }, inVpc],
  // The subnets of an installation from 0.1.0 never needed a way to it.
  ['gateway', okta, inVpc],
  ['function', okta, { ...inVpc, private: true }],
  ['function', { ...okta, proxy: 'http://proxy.example.com:3128' }, {}],
])('the %s verifies the tokens of %j with %j', (verifier, oidc, aws) => {
  expect(readDeployable(written({ ...example, oidc, aws })).oidc.verifiedBy).toBe(verifier);
});

test.each([
  [{ allowFrom: ['10.20.0.0/16'] }, 'allowFrom: This limits nothing without aws.private'],
  [{ apiEndpoint: {} }, 'apiEndpoint: This limits nothing without aws.private'],
  [
    { private: true, apiEndpoint: {}, allowFrom: ['10.20.0.0/16'] },
    'allowFrom: This is for the endpoint that',
  ],
])('the props %j are refused like the same settings, since they would limit nothing', (props, message) => {
  expect(() => readDeployable(written({ ...example, aws: inVpc }), props)).toThrow(message);
});

test('a rollback leaves the table and the region’s role for API logs, and neither has a name that the next deploy needs', () => {
  const left = stack().resources.filter(({ DeletionPolicy }) => DeletionPolicy === 'Retain');

  expect(
    left.map(({ Type, Properties }) => [Type, Properties.TableName ?? Properties.RoleName]).sort(),
  ).toEqual([
    ['AWS::ApiGateway::Account', undefined],
    ['AWS::DynamoDB::Table', undefined],
    ['AWS::IAM::Role', undefined],
  ]);
});
