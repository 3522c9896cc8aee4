// What calls the functions that nobody waits for, and where a call goes that could not be made.
import { Duration, Validations } from 'aws-cdk-lib';
import { Rule, RuleTargetInput, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import { hasChannels } from '../model/config.ts';
import { CensusJob } from '../model/fleet.ts';
import { Workflow } from '../model/workflow.ts';
import type { Foundation, Functions } from './functions.ts';
import { stateMachineArn } from './names.ts';

export function deadLetterQueue(scope: Construct): Queue {
  const queue = new Queue(scope, 'DeadLetters', {
    retentionPeriod: Duration.days(14),
    encryption: QueueEncryption.SQS_MANAGED,
    enforceSSL: true,
  });
  Validations.of(queue).acknowledge({
    id: 'AwsSolutions-SQS3',
    reason: 'This is the dead-letter queue, and so the last stop.',
  });
  return queue;
}

export function addRules(
  scope: Construct,
  { tick, refresh, notify }: Functions,
  { config, bus, deadLetters }: Foundation,
): void {
  const calling = (handler: IFunction, event?: RuleTargetInput) => [
    new LambdaFunction(handler, { event, deadLetterQueue: deadLetters }),
  ];

  new Rule(scope, 'EveryMinute', { schedule: Schedule.rate(Duration.minutes(1)), targets: calling(tick) });
  // This event is best effort. It only spares a person who stops an execution the wait for the next tick.
  new Rule(scope, 'ExecutionStopped', {
    eventPattern: {
      source: ['aws.states'],
      detailType: ['Step Functions Execution Status Change'],
      detail: {
        status: ['ABORTED'],
        stateMachineArn: Workflow.options.map((workflow) => stateMachineArn(scope, workflow)),
      },
    },
    targets: calling(tick),
  });
  new Rule(scope, 'Census', {
    schedule: Schedule.rate(Duration.hours(1)),
    targets: calling(refresh, RuleTargetInput.fromObject(CensusJob.parse({ census: true }))),
  });
  if (hasChannels(config))
    new Rule(scope, 'Notices', {
      eventBus: bus,
      eventPattern: { source: ['tenure'] },
      targets: calling(notify),
    });
}
