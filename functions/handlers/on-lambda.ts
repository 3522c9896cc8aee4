import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { Logger } from '@aws-lambda-powertools/logger';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { EventBridgeClient } from '@aws-sdk/client-eventbridge';
import { KMSClient } from '@aws-sdk/client-kms';
import { LambdaClient } from '@aws-sdk/client-lambda';
import { SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { SFNClient } from '@aws-sdk/client-sfn';
import { STSClient } from '@aws-sdk/client-sts';
import type { Config } from '../../model/config.ts';
import { Environment } from '../../model/environment.ts';
import { federatedCredentials } from '../aws/identity-token.ts';
import { secretsManagerCredentials } from '../aws/secrets.ts';
import type { Ports } from '../lifecycle/services.ts';
import { type Host, wire } from './wiring.ts';

/** The SDK has no timeout of its own, and a hung connection would use up the whole invocation. */
export const clientSettings = {
  maxAttempts: 5,
  requestHandler: { connectionTimeout: 3000, requestTimeout: 5000, throwOnRequestTimeout: true },
};

export function lambdaHost(): Host {
  // The stack puts it beside the bundle, since the environment holds only 4 KB.
  const config = JSON.parse(readFileSync(new URL('config.json', import.meta.url), 'utf8')) as Config;
  const sts = new STSClient(clientSettings);
  const readSecret = secretsManagerCredentials(new SecretsManagerClient(clientSettings));
  return {
    environment: Environment.parse(process.env),
    config,
    aws: {
      dynamoDb: new DynamoDBClient(clientSettings),
      stepFunctions: new SFNClient(clientSettings),
      eventBridge: new EventBridgeClient(clientSettings),
      kms: new KMSClient(clientSettings),
      lambda: new LambdaClient(clientSettings),
    },
    clock: { now: () => new Date().toISOString(), sleep: setTimeout },
    log: new Logger({ serviceName: 'tenure' }),
    readCredentials: async (source) =>
      source.federated ? federatedCredentials(sts, source.federated) : readSecret(source),
  };
}

export function servicesOnLambda(): Ports {
  return wire(lambdaHost());
}
