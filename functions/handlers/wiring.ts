import { randomUUID } from 'node:crypto';
import type { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import type { EventBridgeClient } from '@aws-sdk/client-eventbridge';
import type { KMSClient } from '@aws-sdk/client-kms';
import type { LambdaClient } from '@aws-sdk/client-lambda';
import type { SFNClient } from '@aws-sdk/client-sfn';
import type { Config, Endpoint } from '../../model/config.ts';
import type { Environment } from '../../model/environment.ts';
import { EventBridgeBus } from '../aws/event-bus.ts';
import { KmsEncryptor } from '../aws/encryptor.ts';
import { DynamoTable } from '../aws/table.ts';
import { LambdaWorkers } from '../aws/workers.ts';
import { StepFunctionsWorkflows } from '../aws/workflows.ts';
import type { Clock, Log, ReadCredentials } from '../lifecycle/ports/infrastructure.ts';
import type { Ports } from '../lifecycle/services.ts';
import { SharedSessions } from '../lifecycle/endpoints/sessions.ts';
import { openStore } from '../lifecycle/store/index.ts';
import { Http } from '../platforms/http.ts';
import { adapters } from '../platforms/index.ts';
import { axiosTransport, type Transport } from '../platforms/transport.ts';
import { hookCaller } from '../channels/hook-caller.ts';

export interface AwsClients {
  dynamoDb: DynamoDBClient;
  stepFunctions: SFNClient;
  eventBridge: EventBridgeClient;
  kms: KMSClient;
  lambda: LambdaClient;
}

/** What differs between Lambda and `tenure local`. */
export interface Host {
  environment: Environment;
  config: Config;
  aws: AwsClients;
  clock: Clock;
  log: Log;
  readCredentials: ReadCredentials;
  transportFor?: (endpoint: Endpoint, readCredentials: ReadCredentials) => Transport;
}

export function wire({
  environment,
  config,
  aws,
  clock,
  log,
  readCredentials,
  transportFor = axiosTransport,
}: Host): Ports {
  const store = openStore(new DynamoTable(aws.dynamoDb, environment.TENURE_TABLE), clock);
  const encryptor = new KmsEncryptor(aws.kms, environment.TENURE_KEY);
  const connections = new Map<Endpoint, { http: Http; sessions: SharedSessions }>();

  return {
    config,
    clock,
    log,
    store,
    encryptor,
    readCredentials,
    randomId: randomUUID,
    workers: new LambdaWorkers(aws.lambda, {
      notify: environment.TENURE_NOTIFY,
      refresh: environment.TENURE_REFRESH,
    }),
    hooks: hookCaller(() => environment.TENURE_URL ?? '', aws.lambda, readCredentials),
    bus: new EventBridgeBus(aws.eventBridge, environment.TENURE_BUS, log),
    workflows: new StepFunctionsWorkflows(aws.stepFunctions, {
      provision: environment.TENURE_PROVISION,
      day2: environment.TENURE_DAY2,
      teardown: environment.TENURE_TEARDOWN,
      rollout: environment.TENURE_ROLLOUT,
    }),
    connect(endpoint, subject) {
      const connection = connections.get(endpoint) ?? {
        http: new Http(endpoint, transportFor(endpoint, readCredentials), clock),
        sessions: new SharedSessions({ store, encryptor, clock }, readCredentials, endpoint),
      };
      connections.set(endpoint, connection);
      return adapters[endpoint.platform](connection.http, connection.sessions, subject);
    },
  };
}
