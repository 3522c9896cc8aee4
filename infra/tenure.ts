import { CfnOutput } from 'aws-cdk-lib';
import type { IHttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import type { IDistribution } from 'aws-cdk-lib/aws-cloudfront';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import { EventBus, type IEventBus } from 'aws-cdk-lib/aws-events';
import { Grant, type IGrantable } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { Alarms } from './alarms.ts';
import { addDashboard } from './dashboard.ts';
import { readDeployable } from './deployable.ts';
import { addFunctions, type Foundation, type Functions } from './functions.ts';
import { audiencesIn, grantRights, platformCallers } from './grants.ts';
import { httpApi } from './http-api.ts';
import { settingsOf, type TenureProps } from './props.ts';
import { recordTable, sealingKey } from './record-table.ts';
import { addRules, deadLetterQueue } from './rules.ts';
import { addStateMachines, type StateMachines } from './state-machines.ts';
import { WebConsole } from './web-console.ts';

/**
 * The whole service. A stack can hold one, since its resources are named after the stack.
 * Never change its id or its place once it is deployed: CloudFormation would start a new, empty table.
 */
export class Tenure extends Construct {
  /** Its `apiEndpoint` is the address for `tenure --url`. */
  readonly api: IHttpApi;
  /** Serves the web console. There is none without `oidc`, since nobody could sign in. */
  readonly distribution?: IDistribution;
  readonly table: ITable;
  /** Encrypts what is secret in the table. */
  readonly key: IKey;
  /** Carries every event, with the source `tenure`. */
  readonly bus: IEventBus;
  readonly deadLetters: IQueue;
  readonly alarmTopic: ITopic;
  readonly functions: Functions;
  readonly stateMachines: StateMachines;

  constructor(scope: Construct, id: string, props: TenureProps) {
    super(scope, id);
    const config = readDeployable(props.configFile);
    const settings = settingsOf(this, props, config.aws);
    this.table = settings.existingTable ?? recordTable(this);
    this.key = settings.existingKey ?? sealingKey(this);
    this.bus = new EventBus(this, 'Bus');
    this.deadLetters = deadLetterQueue(this);

    const { table, key, bus, deadLetters } = this;
    const foundation: Foundation = { config, settings, table, key, bus, deadLetters };
    const functions = (this.functions = addFunctions(this, foundation));
    grantRights(this, functions, foundation);
    addRules(this, functions, foundation);
    const stateMachines = (this.stateMachines = addStateMachines(this, functions));
    const api = (this.api = httpApi(this, functions.api, foundation));
    const { oidc } = config;
    const web =
      oidc && settings.webConsole ? new WebConsole(this, 'Console', { api, oidc, settings }) : undefined;
    this.distribution = web?.distribution;
    if (web) functions.notify.addEnvironment('TENURE_CONSOLE', web.url);

    const alarms = new Alarms(this, 'Alarms', functions.tick, foundation);
    this.alarmTopic = alarms.topic;
    const dashboard = addDashboard(this, { api, alarms, functions, stateMachines });

    const outputs = {
      Url: api.apiEndpoint,
      ...(web && { ConsoleUrl: web.url, ConsoleDistributionDomain: web.distribution.distributionDomainName }),
      ...(audiencesIn(foundation).length > 0 && {
        PlatformRoleArns: platformCallers(functions)
          .map(({ role }) => role?.roleArn)
          .join(' '),
      }),
      BusName: bus.eventBusName,
      TableName: table.tableName,
      KeyArn: key.keyArn,
      AlarmTopicArn: alarms.topic.topicArn,
      DeadLettersUrl: deadLetters.queueUrl,
      DashboardName: dashboard.dashboardName,
    };
    for (const [name, value] of Object.entries(outputs)) new CfnOutput(this, name, { key: name, value });
  }

  /** Lets a pipeline's role call the API. What it may do there is up to the configuration's teams. */
  grantCall(grantee: IGrantable): Grant {
    const resourceArns = [this.api.arnForExecuteApi('*', '/iam/v1/*')];
    return Grant.addToPrincipal({ grantee, actions: ['execute-api:Invoke'], resourceArns });
  }
}
