import { ArnFormat, CfnOutput, Duration, RemovalPolicy, Stack, Validations } from 'aws-cdk-lib';
import { EventBus, Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Key } from 'aws-cdk-lib/aws-kms';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { DefinitionBody, StateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import type { CredentialSource } from '../model/address.ts';
import { type Config, credentialSources } from '../model/config.ts';
import type { Environment } from '../model/environment.ts';
import type { FieldError } from '../model/problem.ts';
import { Workflow } from '../model/workflow.ts';
import { TASK_FUNCTION_SECONDS } from '../statemachines/fragments.ts';
import { definitions, stateMachineNames } from '../statemachines/index.ts';
import { HandlerFunction, type HandlerFunctionProps } from './handler-function.ts';
import { httpApi } from './http-api.ts';
import { connectChannels, deadLetterQueue } from './notices.ts';
import { recordTable } from './record-table.ts';

export interface TenureProps {
  config: Config;
}

export function checkDeployable(config: Config): FieldError[] {
  return Object.values(credentialSources(config))
    .flat()
    .filter(({ source }) => !source.secret)
    .map(({ path }) => ({
      path,
      message: 'On AWS this must be { secret: NAME }. Only tenure local reads env and file.',
    }));
}

function allow(handlers: IFunction[], actions: string[], resources: string[]): void {
  if (resources.length === 0) return;
  for (const handler of handlers) handler.addToRolePolicy(new PolicyStatement({ actions, resources }));
}

/** The whole service. */
export class Tenure extends Construct {
  constructor(scope: Construct, id: string, { config }: TenureProps) {
    super(scope, id);
    const table = recordTable(this);
    const bus = new EventBus(this, 'Bus');
    const key = new Key(this, 'Key', {
      description: 'Seals inputs and platform tokens in the Tenure table',
      enableKeyRotation: true,
      removalPolicy: RemovalPolicy.RETAIN,
    });

    const deadLetters = deadLetterQueue(this);
    // Every function is told the names of these two, they themselves included, so neither can be a reference.
    const [notifyName, refreshName] = [
      `${Stack.of(this).stackName}-Notify`,
      `${Stack.of(this).stackName}-Refresh`,
    ];

    const environment: Environment = {
      TENURE_TABLE: table.tableName,
      TENURE_BUS: bus.eventBusName,
      TENURE_KEY: key.keyArn,
      TENURE_PROVISION: this.arnOf('stateMachine', 'provision'),
      TENURE_DAY2: this.arnOf('stateMachine', 'day2'),
      TENURE_TEARDOWN: this.arnOf('stateMachine', 'teardown'),
      TENURE_NOTIFY: notifyName,
      TENURE_REFRESH: refreshName,
      TENURE_DEAD_LETTERS: deadLetters.queueUrl,
    };
    const handler = (
      id: string,
      bundle: HandlerFunctionProps['bundle'],
      seconds: number,
      description: string,
      more?: Partial<HandlerFunctionProps>,
    ) =>
      new HandlerFunction(this, id, {
        bundle,
        description,
        timeout: Duration.seconds(seconds),
        config,
        environment,
        ...more,
      }).function;
    const api = handler('Api', 'api', 29, 'Answers the HTTP API');
    const admit = handler('Admit', 'admit', TASK_FUNCTION_SECONDS, 'Admits executions started by a person');
    const step = handler('Step', 'step', TASK_FUNCTION_SECONDS, 'Works on one stage of an operation');
    const tick = handler(
      'Tick',
      'tick',
      300,
      'Keeps leases and schedules, and resumes what was left half done',
    );
    const refresh = handler('Refresh', 'refresh', 900, 'Reads deployments from their platforms', {
      functionName: refreshName,
    });
    const notify = handler('Notify', 'notify', 60, 'Sends events to the channels', {
      functionName: notifyName,
      deadLetterQueue: deadLetters,
    });

    const all = [api, admit, step, tick, refresh];
    const callPlatforms = [api, admit, step, refresh];
    const stateMachineArns = Workflow.options.map((workflow) => this.arnOf('stateMachine', workflow));
    allow(
      all,
      ['dynamodb:GetItem', 'dynamodb:PutItem', 'dynamodb:DeleteItem', 'dynamodb:Query'],
      [table.tableArn],
    );
    allow([api, admit], ['dynamodb:Query'], [`${table.tableArn}/index/list`]);
    allow(all, ['dynamodb:Query'], [`${table.tableArn}/index/history`]);
    allow([tick], ['dynamodb:Query'], [`${table.tableArn}/index/due`]);
    allow(all, ['events:PutEvents'], [bus.eventBusArn]);
    allow(all, ['states:StartExecution'], stateMachineArns);
    allow(
      [tick],
      ['states:DescribeExecution'],
      Workflow.options.map((workflow) => `${this.arnOf('execution', workflow)}:*`),
    );
    Validations.of(tick.role ?? tick).acknowledge(
      ...Workflow.options.map((workflow) => ({
        id: `AwsSolutions-IAM5[Resource::arn:<AWS::Partition>:states:<AWS::Region>:<AWS::AccountId>:execution:${this.nameOf(workflow)}:*]`,
        reason:
          'An execution is named when it starts. The wildcard covers those of one state machine, for reading.',
      })),
    );
    allow([...all, notify], ['kms:Decrypt', 'kms:GenerateDataKey'], [key.keyArn]);
    const secrets = credentialSources(config);
    allow(callPlatforms, ['secretsmanager:GetSecretValue'], this.secretArns(secrets.platforms));
    allow([notify], ['secretsmanager:GetSecretValue'], this.secretArns(secrets.channels));
    allow([notify], ['dynamodb:GetItem', 'dynamodb:PutItem', 'dynamodb:DeleteItem'], [table.tableArn]);
    allow([tick], ['lambda:InvokeFunction'], [notify.functionArn, refresh.functionArn]);
    connectChannels(this, { config, bus, notify, deadLetters });

    this.addStateMachines(admit, step);
    this.addTickRules(tick, stateMachineArns);
    new CfnOutput(this, 'Url', { key: 'Url', value: httpApi(this, api).apiEndpoint });
    new CfnOutput(this, 'BusName', { key: 'BusName', value: bus.eventBusName });
  }

  private addStateMachines(admit: IFunction, step: IFunction): void {
    const rendered = definitions({ admit: admit.functionArn, step: step.functionArn });
    for (const workflow of Workflow.options) {
      const machine = new StateMachine(this, stateMachineNames[workflow], {
        stateMachineName: this.nameOf(workflow),
        definitionBody: DefinitionBody.fromString(Stack.of(this).toJsonString(rendered[workflow])),
      });
      machine.addToRolePolicy(
        new PolicyStatement({
          actions: ['lambda:InvokeFunction'],
          resources: [admit.functionArn, step.functionArn],
        }),
      );
      Validations.of(machine).acknowledge(
        {
          id: 'AwsSolutions-SF1',
          reason:
            'The history and the audit trail already record each step, and log delivery needs rights on every resource.',
        },
        {
          id: 'AwsSolutions-SF2',
          reason:
            'An execution mostly waits for a platform that X-Ray cannot see into, and tracing needs rights on every resource.',
        },
      );
    }
  }

  private addTickRules(tick: IFunction, stateMachineArn: string[]): void {
    new Rule(this, 'EveryMinute', {
      schedule: Schedule.rate(Duration.minutes(1)),
      targets: [new LambdaFunction(tick)],
    });
    // This event is best effort. It only spares a person who stops an execution the wait for the next tick.
    new Rule(this, 'ExecutionStopped', {
      eventPattern: {
        source: ['aws.states'],
        detailType: ['Step Functions Execution Status Change'],
        detail: { status: ['ABORTED'], stateMachineArn },
      },
      targets: [new LambdaFunction(tick)],
    });
  }

  private nameOf(workflow: Workflow): string {
    return `${Stack.of(this).stackName}-${stateMachineNames[workflow]}`;
  }

  /** Built from the name: the functions start the machines that call them, and a reference would be a cycle. */
  private arnOf(resource: 'stateMachine' | 'execution', workflow: Workflow): string {
    const resourceName = this.nameOf(workflow);
    return Stack.of(this).formatArn({
      service: 'states',
      resource,
      resourceName,
      arnFormat: ArnFormat.COLON_RESOURCE_NAME,
    });
  }

  /** Secrets Manager ends an ARN with a hyphen and six characters of its own. */
  private secretArns(sources: { source: CredentialSource }[]): string[] {
    return sources.map(({ source: { secret = '' } }) =>
      secret.startsWith('arn:')
        ? secret
        : Stack.of(this).formatArn({
            service: 'secretsmanager',
            resource: 'secret',
            resourceName: `${secret}-??????`,
            arnFormat: ArnFormat.COLON_RESOURCE_NAME,
          }),
    );
  }
}
