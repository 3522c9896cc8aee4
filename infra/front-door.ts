// How people and pipelines reach the API function: over the internet, or only through a VPC.
import type { RestApi } from 'aws-cdk-lib/aws-apigateway';
import type { HttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import type { IDistribution } from 'aws-cdk-lib/aws-cloudfront';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import type { Foundation } from './functions.ts';
import { httpApi } from './http-api.ts';
import { privateApi } from './private-api.ts';
import { WebConsole } from './web-console.ts';

export interface FrontDoor {
  api: HttpApi | RestApi;
  url: string;
  consoleUrl?: string;
  distribution?: IDistribution;
  /** What a pipeline needs execute-api:Invoke on. */
  signedArns: string[];
  /** More of the stack's outputs. */
  outputs: Record<string, string>;
}

export function frontDoor(scope: Construct, handler: IFunction, foundation: Foundation): FrontDoor {
  const { config, settings, network } = foundation;
  if (settings.private && network) return privateApi(scope, handler, foundation, network);

  const [api, { oidc }] = [httpApi(scope, handler, foundation), config];
  const web =
    oidc && settings.webConsole ? new WebConsole(scope, 'Console', { api, oidc, settings }) : undefined;
  return {
    api,
    url: api.apiEndpoint,
    consoleUrl: web?.url,
    distribution: web?.distribution,
    signedArns: [api.arnForExecuteApi('*', '/iam/v1/*')],
    outputs: web ? { ConsoleDistributionDomain: web.distribution.distributionDomainName } : {},
  };
}
