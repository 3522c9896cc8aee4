import { CfnOutput, Stack, Token } from 'aws-cdk-lib';
import type { IRestApi } from 'aws-cdk-lib/aws-apigateway';
import { HttpApi, type IHttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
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
import { type FrontDoor, frontDoor } from './front-door.ts';
import { addFunctions, type Foundation, type Functions } from './functions.ts';
import { audiencesIn, grantRights, platformCallers } from './grants.ts';
import { addNetwork } from './network.ts';
import { settingsOf, type TenureProps } from './props.ts';
import { sayWhatToReach } from './reach.ts';
import { recordTable, sealingKey } from './record-table.ts';
import { addRules, deadLetterQueue } from './rules.ts';
import { addStateMachines, type StateMachines } from './state-machines.ts';
import { allHooks } from '../model/config.ts';

/**
 * The whole service. A stack can hold one, since its resources are named after the stack.
 * Never change its id or its place once it is deployed: CloudFormation would start a new, empty table.
 */
export class Tenure extends Construct {
  /** The address for `tenure --url`. */
  readonly url: string;
  /** Serves the web console of a public installation. There is none without `oidc`, since nobody could sign in. */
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
  private readonly door: FrontDoor;

  constructor(scope: Construct, id: string, props: TenureProps) {
    super(scope, id);
    const { region } = Stack.of(this);
    const config = readDeployable(props.configFile, props, Token.isUnresolved(region) ? undefined : region);
    const settings = settingsOf(this, props, config.aws);
    const network = addNetwork(this, config, settings);
    this.table = settings.existingTable ?? recordTable(this);
    // A wrong subnet then fails the deploy before there is a table to leave behind.
    if (!settings.existingTable) this.table.node.addDependency(...(network?.endpoints ?? []));
    this.key = settings.existingKey ?? sealingKey(this);
    this.bus = new EventBus(this, 'Bus');
    this.deadLetters = deadLetterQueue(this);

    const { table, key, bus, deadLetters } = this;
    const foundation: Foundation = { config, settings, network, table, key, bus, deadLetters };
    const functions = (this.functions = addFunctions(this, foundation));
    grantRights(this, functions, foundation);
    addRules(this, functions, foundation);
    const stateMachines = (this.stateMachines = addStateMachines(this, functions));
    const door = (this.door = frontDoor(this, functions.api, foundation));
    const { api, consoleUrl } = door;
    this.url = door.url;
    this.distribution = door.distribution;
    if (allHooks(config).length > 0) functions.step.addEnvironment('TENURE_URL', door.url);
    if (consoleUrl) functions.notify.addEnvironment('TENURE_CONSOLE', consoleUrl);

    const alarms = new Alarms(this, 'Alarms', functions, foundation);
    this.alarmTopic = alarms.topic;
    const dashboard = addDashboard(this, { api, alarms, functions, stateMachines });

    sayWhatToReach(this, foundation);

    const outputs = {
      Url: door.url,
      ...(consoleUrl && { ConsoleUrl: consoleUrl }),
      ...door.outputs,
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

  /** The HTTP API of a public installation. */
  get api(): IHttpApi {
    if (this.door.api instanceof HttpApi) return this.door.api;
    throw new Error('A private installation has no HTTP API. Use url, grantCall or restApi.');
  }

  /** The REST API of a private installation. */
  get restApi(): IRestApi | undefined {
    return this.door.api instanceof HttpApi ? undefined : this.door.api;
  }

  /** Lets a pipeline's role call the API. What it may do there is up to the configuration's teams. */
  grantCall(grantee: IGrantable): Grant {
    const resourceArns = this.door.signedArns;
    return Grant.addToPrincipal({ grantee, actions: ['execute-api:Invoke'], resourceArns });
  }
}
