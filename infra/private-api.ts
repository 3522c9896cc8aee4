// The API of a private installation. It is a REST API, since an HTTP API cannot be private, and a load balancer
// checks no signature and takes no body over 1 MB.
import { RemovalPolicy, Stack, Validations } from 'aws-cdk-lib';
import {
  AccessLogFormat,
  AuthorizationType,
  EndpointType,
  type IResource,
  LambdaIntegration,
  LogGroupLogDestination,
  RestApi,
} from 'aws-cdk-lib/aws-apigateway';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { PRIVATE_CONSOLE_PATH } from '../model/web-console.ts';
import { type Foundation, hasConsole } from './functions.ts';
import { FUNCTION_VERIFIES } from './http-api.ts';
import { logGroup } from './log-group.ts';
import { nameIn } from './names.ts';
import type { Network } from './network.ts';
import { addPrivateDomain } from './private-domain.ts';
import { policyFor, STAGE } from './private-policy.ts';
import { allHooks } from '../model/config.ts';

const accessLogLine = {
  requestId: '$context.requestId',
  at: '$context.requestTime',
  address: '$context.identity.sourceIp',
  vpcEndpoint: '$context.identity.vpceId',
  role: '$context.identity.userArn',
  method: '$context.httpMethod',
  path: '$context.path',
  status: '$context.status',
  milliseconds: '$context.responseLatency',
  refusal: '$context.error.message',
};

const exceptions = {
  APIG2: 'The function checks every body and parameter against its schema, and says what is wrong.',
  APIG3: 'It has no public address, and only the networks that its VPC endpoint lets in can reach it.',
  APIG6: 'The access log has each request, and an execution log would hold parts of people’s tokens.',
  COG4: 'People sign in through the company’s own provider, and pipelines through IAM.',
  'IAM4[Policy::arn:<AWS::Partition>:iam::aws:policy/service-role/AmazonAPIGatewayPushToCloudWatchLogs]':
    'API Gateway writes every REST API’s log in the region with this one role, and requires this policy of it.',
};

export function privateApi(scope: Construct, handler: IFunction, foundation: Foundation, network: Network) {
  const { config, settings } = foundation;
  const { apiEndpoint, apiEndpointHost } = network;
  const { requestsPerSecond, logRetention, consoleDomain } = settings;
  const servesConsole = hasConsole(foundation);
  // Hooks call back under /v1, whether or not people can sign in.
  const forPeople = [
    ...(config.oidc || allHooks(config).length > 0 ? ['/v1'] : []),
    ...(servesConsole ? [PRIVATE_CONSOLE_PATH] : []),
  ];

  const api = new RestApi(scope, 'PrivateApi', {
    restApiName: nameIn(scope, 'Private'),
    endpointConfiguration: { types: [EndpointType.PRIVATE], vpcEndpoints: apiEndpoint && [apiEndpoint] },
    policy: policyFor(network, forPeople, servesConsole),
    // The role is the region's, so other APIs may have come to log with it.
    cloudWatchRole: true,
    cloudWatchRoleRemovalPolicy: RemovalPolicy.RETAIN,
    deployOptions: {
      stageName: STAGE,
      throttlingRateLimit: requestsPerSecond,
      throttlingBurstLimit: 2 * requestsPerSecond,
      accessLogDestination: new LogGroupLogDestination(logGroup(scope, 'AccessLogs', logRetention)),
      accessLogFormat: AccessLogFormat.custom(JSON.stringify(accessLogLine)),
    },
  });
  // The CDK would add an address that works only with private DNS.
  api.node.tryRemoveChild('Endpoint');

  const integration = new LambdaIntegration(handler, { allowTestInvoke: false });
  const open = (resource: IResource, method: string) =>
    Validations.of(resource.addMethod(method, integration)).acknowledge({
      id: 'AwsSolutions-APIG4',
      reason: FUNCTION_VERIFIES,
    });
  api.root
    .resourceForPath('/iam/v1/{proxy+}')
    .addMethod('ANY', integration, { authorizationType: AuthorizationType.IAM });
  for (const path of forPeople) open(api.root.resourceForPath(`${path}/{proxy+}`), 'ANY');
  if (servesConsole)
    for (const path of ['/', PRIVATE_CONSOLE_PATH]) open(api.root.resourceForPath(path), 'GET');
  for (const [rule, reason] of Object.entries(exceptions))
    Validations.of(api).acknowledge({ id: `AwsSolutions-${rule}`, reason });

  // With the endpoint's id in it, the name resolves everywhere, to that endpoint's private addresses.
  const { region, urlSuffix } = Stack.of(scope);
  const host = apiEndpoint ? `${api.restApiId}-${apiEndpoint.vpcEndpointId}` : api.restApiId;
  const url = `https://${host}.execute-api.${region}.${urlSuffix}/${STAGE}`;
  const domain = servesConsole ? consoleDomain : undefined;
  if (domain) addPrivateDomain(scope, api, domain, network);
  const outputs: Record<string, string> =
    domain && apiEndpointHost ? { ConsoleEndpointDomain: apiEndpointHost } : {};
  return {
    api,
    url,
    consoleUrl: servesConsole ? (domain ? `https://${domain.name}` : url) + PRIVATE_CONSOLE_PATH : undefined,
    signedArns: [api.arnForExecuteApi('*', '/iam/v1/*', STAGE)],
    outputs,
  };
}
