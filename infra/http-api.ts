import { AccessLogFormat } from 'aws-cdk-lib/aws-apigateway';
import { HttpApi, HttpMethod, HttpStage, LogGroupLogDestination } from 'aws-cdk-lib/aws-apigatewayv2';
import { HttpIamAuthorizer } from 'aws-cdk-lib/aws-apigatewayv2-authorizers';
import { HttpLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { logGroup } from './logs.ts';

export function httpApi(scope: Construct, handler: IFunction): HttpApi {
  const api = new HttpApi(scope, 'HttpApi', { apiName: 'Tenure', createDefaultStage: false });
  api.addRoutes({
    path: '/iam/v1/{proxy+}',
    methods: [HttpMethod.ANY],
    integration: new HttpLambdaIntegration('Handler', handler),
    authorizer: new HttpIamAuthorizer(),
  });
  new HttpStage(scope, 'Stage', {
    httpApi: api,
    autoDeploy: true,
    accessLogSettings: {
      destination: new LogGroupLogDestination(logGroup(scope, 'AccessLogs')),
      format: AccessLogFormat.custom(
        JSON.stringify({
          requestId: '$context.requestId',
          at: '$context.requestTime',
          caller: '$context.identity.userArn',
          method: '$context.httpMethod',
          path: '$context.path',
          status: '$context.status',
        }),
      ),
    },
  });
  return api;
}
