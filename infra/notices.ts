import { Duration, Stack, Validations } from 'aws-cdk-lib';
import { type IEventBus, Rule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { type IQueue, Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import { type Config, hasChannels, senderOf } from '../model/config.ts';

export function deadLetterQueue(scope: Construct): Queue {
  const queue = new Queue(scope, 'DeadLetters', {
    retentionPeriod: Duration.days(14),
    encryption: QueueEncryption.SQS_MANAGED,
    enforceSSL: true,
  });
  Validations.of(queue).acknowledge({ id: 'AwsSolutions-SQS3', reason: 'This is the dead-letter queue.' });
  return queue;
}

interface Notices {
  config: Config;
  bus: IEventBus;
  notify: IFunction;
  deadLetters: IQueue;
}

export function connectChannels(scope: Construct, { config, bus, notify, deadLetters }: Notices): void {
  if (!hasChannels(config)) return;
  new Rule(scope, 'Notices', {
    eventBus: bus,
    eventPattern: { source: ['tenure'] },
    targets: [new LambdaFunction(notify, { deadLetterQueue: deadLetters })],
  });

  const sender = senderOf(config);
  if (!sender || config.mail?.smtp) return;
  // SES takes either the address or its domain as the verified identity.
  const resources = [sender, sender.slice(sender.indexOf('@') + 1)].map((resourceName) =>
    Stack.of(scope).formatArn({ service: 'ses', resource: 'identity', resourceName }),
  );
  notify.addToRolePolicy(new PolicyStatement({ actions: ['ses:SendEmail'], resources }));
}
