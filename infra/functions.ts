import { Duration } from 'aws-cdk-lib';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import type { IEventBus } from 'aws-cdk-lib/aws-events';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import type { Config } from '../model/config.ts';
import type { Environment } from '../model/environment.ts';
import { TASK_FUNCTION_SECONDS } from '../statemachines/states.ts';
import { type Bundle, HandlerFunction, type HandlerFunctionProps } from './handler-function.ts';
import { nameIn, stateMachineArn } from './names.ts';
import type { Network } from './network.ts';
import type { Settings } from './props.ts';

/** What the functions work with. */
export interface Foundation {
  config: Config;
  settings: Settings;
  network?: Network;
  table: ITable;
  key: IKey;
  bus: IEventBus;
  deadLetters: IQueue;
}

/** There is none without `oidc`, since nobody could sign in. */
export const hasConsole = ({ config, settings }: Foundation) =>
  config.oidc !== undefined && settings.webConsole;

export type Functions = Record<Bundle, LambdaFunction>;

export function addFunctions(scope: Construct, foundation: Foundation): Functions {
  const { config, settings, network, table, key, bus, deadLetters } = foundation;
  // Every function is told the names of these two, they themselves included, so neither can be a reference.
  const [notifyName, refreshName] = [nameIn(scope, 'Notify'), nameIn(scope, 'Refresh')];
  const environment: Environment = {
    TENURE_TABLE: table.tableName,
    TENURE_BUS: bus.eventBusName,
    TENURE_KEY: key.keyArn,
    TENURE_PROVISION: stateMachineArn(scope, 'provision'),
    TENURE_DAY2: stateMachineArn(scope, 'day2'),
    TENURE_TEARDOWN: stateMachineArn(scope, 'teardown'),
    TENURE_ROLLOUT: stateMachineArn(scope, 'rollout'),
    TENURE_NOTIFY: notifyName,
    TENURE_REFRESH: refreshName,
    TENURE_DEAD_LETTERS: deadLetters.queueUrl,
  };
  const add = (
    id: Capitalize<Bundle>,
    seconds: number,
    description: string,
    more: Partial<HandlerFunctionProps>,
  ) =>
    new HandlerFunction(scope, id, {
      bundle: id.toLowerCase() as Bundle,
      description,
      timeout: Duration.seconds(seconds),
      retention: settings.logRetention,
      config,
      environment,
      network: settings.private ? network : undefined,
      ...more,
    }).function;

  const reachesOut = { network };
  const unattended = { deadLetterQueue: deadLetters };
  return {
    api: add('Api', 29, 'Answers the HTTP API', {
      ...reachesOut,
      servesConsole: settings.private && hasConsole(foundation),
    }),
    admit: add(
      'Admit',
      TASK_FUNCTION_SECONDS,
      'Admits the operations of rollouts, and executions started by a person',
      reachesOut,
    ),
    step: add('Step', TASK_FUNCTION_SECONDS, 'Works on one stage of an operation', reachesOut),
    tick: add('Tick', 300, 'Keeps leases and schedules, and resumes what was left half done', unattended),
    refresh: add('Refresh', 900, 'Reads deployments from their platforms', {
      ...reachesOut,
      ...unattended,
      functionName: refreshName,
    }),
    notify: add('Notify', 60, 'Sends events to the channels', {
      ...reachesOut,
      ...unattended,
      functionName: notifyName,
    }),
  };
}
