import { Validations } from 'aws-cdk-lib';
import { AccessLogFormat } from 'aws-cdk-lib/aws-apigateway';
import { HttpApi, HttpMethod, HttpStage, LogGroupLogDestination } from 'aws-cdk-lib/aws-apigatewayv2';
import { HttpIamAuthorizer, HttpJwtAuthorizer } from 'aws-cdk-lib/aws-apigatewayv2-authorizers';
import { HttpLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { audienceOf, type Oidc, SIGN_IN_PATH } from '../model/sign-in.ts';
import type { Foundation } from './functions.ts';
import { logGroup } from './log-group.ts';
import { allHooks } from '../model/config.ts';
import { CALLBACKS_PATH } from '../model/hooks.ts';

const accessLogLine = {
  requestId: '$context.requestId',
  at: '$context.requestTime',
  address: '$context.identity.sourceIp',
  role: '$context.identity.userArn',
  person: '$context.authorizer.claims.sub',
  method: '$context.httpMethod',
  path: '$context.path',
  status: '$context.status',
  milliseconds: '$context.responseLatency',
  refusal: '$context.authorizer.error',
};

export function httpApi(scope: Construct, handler: IFunction, { config, settings }: Foundation): HttpApi {
  const api = new HttpApi(scope, 'HttpApi', { apiName: 'Tenure', createDefaultStage: false });
  const integration = new HttpLambdaIntegration('Handler', handler);
  api.addRoutes({ path: '/iam/v1/{proxy+}', integration, authorizer: new HttpIamAuthorizer() });
  if (config.oidc?.verifiedBy === 'gateway') addVerifiedRoutes(api, integration, config.oidc);
  else if (config.oidc) addRoutesThatVerify(api, integration);
  if (allHooks(config).length > 0)
    for (const route of api.addRoutes({
      path: `${CALLBACKS_PATH}/{name}`,
      methods: [HttpMethod.POST],
      integration,
    }))
      Validations.of(route).acknowledge({
        id: 'AwsSolutions-APIG4',
        reason: 'A hook’s callback proves itself by the secret in its address.',
      });

  const { requestsPerSecond, logRetention: retention } = settings;
  new HttpStage(scope, 'Stage', {
    httpApi: api,
    autoDeploy: true,
    throttle: { rateLimit: requestsPerSecond, burstLimit: 2 * requestsPerSecond },
    accessLogSettings: {
      destination: new LogGroupLogDestination(logGroup(scope, 'AccessLogs', retention)),
      format: AccessLogFormat.custom(JSON.stringify(accessLogLine)),
    },
  });
  return api;
}

export const FUNCTION_VERIFIES =
  'The function verifies the bearer token itself, before any route is answered.';

function addRoutesThatVerify(api: HttpApi, integration: HttpLambdaIntegration): void {
  for (const route of api.addRoutes({ path: '/v1/{proxy+}', integration }))
    Validations.of(route).acknowledge({ id: 'AwsSolutions-APIG4', reason: FUNCTION_VERIFIES });
}

function addVerifiedRoutes(api: HttpApi, integration: HttpLambdaIntegration, oidc: Oidc): void {
  const authorizer = new HttpJwtAuthorizer('People', oidc.issuer, { jwtAudience: [audienceOf(oidc)] });
  api.addRoutes({ path: '/v1/{proxy+}', integration, authorizer });
  for (const route of api.addRoutes({ path: SIGN_IN_PATH, methods: [HttpMethod.GET], integration })) {
    Validations.of(route).acknowledge({
      id: 'AwsSolutions-APIG4',
      reason: 'It tells a client where to get a token, and nothing that is secret.',
    });
  }
}
