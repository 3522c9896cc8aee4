import { Duration, Stack } from 'aws-cdk-lib';
import {
  Alarm,
  type AlarmProps,
  ComparisonOperator,
  MathExpression,
  Metric,
  TreatMissingData,
} from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import { type IRuleTarget, Rule } from 'aws-cdk-lib/aws-events';
import { addToDeadLetterQueueResourcePolicy } from 'aws-cdk-lib/aws-events-targets';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { FilterPattern, type LogGroup } from 'aws-cdk-lib/aws-logs';
import { type ITopic, Topic } from 'aws-cdk-lib/aws-sns';
import { EmailSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import { Construct } from 'constructs';
import type { Foundation, Functions } from './functions.ts';
import { incidents } from './incidents.ts';
import { logGroup, logMetric } from './log-group.ts';
import { arnIn, nameIn } from './names.ts';

const period = Duration.minutes(5);

/** An alarm for each thing that needs a person. */
export class Alarms extends Construct {
  readonly topic: ITopic;
  readonly all: Alarm[] = [];
  /** The events behind the alarms, which say what the alarms cannot: on which deployment. */
  readonly incidentLog: LogGroup;

  constructor(
    scope: Construct,
    id: string,
    { tick, notify }: Functions,
    private readonly foundation: Foundation,
  ) {
    super(scope, id);
    const { settings, deadLetters } = foundation;
    this.topic = settings.alarmTopic ?? this.newTopic();
    for (const address of new Set(settings.alarmEmails))
      this.topic.addSubscription(new EmailSubscription(address));

    this.incidentLog = logGroup(this, 'Incidents', settings.logRetention);
    this.alarmOnIncidents();
    this.add(
      'silent-tick',
      'No tick has finished for 10 minutes, so leases, schedules and recovery have stopped.',
      {
        metric: new MathExpression({
          label: 'Ticks that finished',
          expression: 'runs - failures',
          usingMetrics: { runs: tick.metricInvocations(), failures: tick.metricErrors() },
          period,
        }),
        comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
        evaluationPeriods: 2,
        treatMissingData: TreatMissingData.BREACHING,
      },
    );
    this.add(
      'failing-notices',
      'A channel has refused the same notice three times, so people may not be warned.',
      {
        metric: logMetric(
          notify,
          'failingNotices',
          FilterPattern.numberValue('$.failedAttempts', '>=', 3),
        ).with({ statistic: 'Sum', period }),
      },
    );
    this.add('dead-letters', 'A notice or an invocation was given up on, and is in the dead-letter queue.', {
      metric: deadLetters.metricApproximateNumberOfMessagesVisible({ period }),
      // A queue that nobody touches stops reporting, whatever it holds.
      treatMissingData: TreatMissingData.IGNORE,
    });
  }

  private alarmOnIncidents(): void {
    const { bus } = this.foundation;
    const targets = [this.incidentTarget()];
    for (const [name, { description, detail }] of Object.entries(incidents)) {
      // Named, because a reference to a rule on a bus of our own is "bus|rule", which is not its dimension.
      new Rule(this, `${name}-events`, {
        ruleName: name,
        eventBus: bus,
        eventPattern: { source: ['tenure'], detail },
        targets,
      });
      const dimensionsMap = { EventBusName: bus.eventBusName, RuleName: name };
      this.add(name, description, {
        metric: new Metric({
          namespace: 'AWS/Events',
          metricName: 'MatchedEvents',
          dimensionsMap,
          statistic: 'Sum',
          period,
        }),
      });
    }
  }

  /** The CDK's own target for a log group would bring a function and a role with it, only to set this policy. */
  private incidentTarget(): IRuleTarget {
    const { deadLetters } = this.foundation;
    this.incidentLog.addToResourcePolicy(
      new PolicyStatement({
        principals: ['events', 'delivery.logs'].map(
          (service) => new ServicePrincipal(`${service}.amazonaws.com`),
        ),
        actions: ['logs:CreateLogStream', 'logs:PutLogEvents'],
        resources: [this.incidentLog.logGroupArn],
      }),
    );
    const arn = arnIn(this, 'logs', 'log-group', this.incidentLog.logGroupName);
    return {
      bind(rule) {
        addToDeadLetterQueueResourcePolicy(rule, deadLetters);
        return { arn, deadLetterConfig: { arn: deadLetters.queueArn } };
      },
    };
  }

  private add(
    name: string,
    description: string,
    props: Pick<AlarmProps, 'metric'> & Partial<AlarmProps>,
  ): void {
    const alarm = new Alarm(this, name, {
      alarmName: nameIn(this, name),
      alarmDescription: `${description} See docs/reference/runbook.md#${name}.`,
      threshold: 1,
      evaluationPeriods: 1,
      treatMissingData: TreatMissingData.NOT_BREACHING,
      ...props,
    });
    alarm.addAlarmAction(new SnsAction(this.topic));
    this.all.push(alarm);
  }

  private newTopic(): Topic {
    const topic = new Topic(this, 'Topic', { enforceSSL: true });
    // Enforcing TLS replaces the default policy, which is what would have let the alarms publish.
    topic.addToResourcePolicy(
      new PolicyStatement({
        principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
        actions: ['sns:Publish'],
        resources: [topic.topicArn],
        conditions: { StringEquals: { 'aws:SourceAccount': Stack.of(this).account } },
      }),
    );
    return topic;
  }
}
