// Every right that a function has, beyond its own log, dead letters and network interfaces.
import { Stack, Validations } from 'aws-cdk-lib';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { type CredentialSource, IDENTITY_TOKEN_SECONDS } from '../model/address.ts';
import { allHooks, credentialSources, senderOf } from '../model/config.ts';
import { sendsBySes } from '../model/network.ts';
import { Workflow } from '../model/workflow.ts';
import type { Foundation, Functions } from './functions.ts';
import { arnIn, stateMachineArn, stateMachineName } from './names.ts';

function allow(
  handlers: IFunction[],
  actions: string[],
  resources: string[],
  conditions?: Record<string, unknown>,
): void {
  if (resources.length === 0) return;
  for (const handler of handlers)
    handler.addToRolePolicy(new PolicyStatement({ actions, resources, conditions }));
}

export const platformCallers = ({ api, admit, step, refresh }: Functions) => [api, admit, step, refresh];

/** Of the endpoints that log in by federation. */
export function audiencesIn({ config }: Foundation): string[] {
  return [
    ...new Set(credentialSources(config).platforms.flatMap(({ source }) => source.federated?.audience ?? [])),
  ];
}

export function grantRights(scope: Construct, functions: Functions, foundation: Foundation): void {
  const { api, admit, step, tick, refresh, notify } = functions;
  const { table, key, bus, config } = foundation;
  const all = Object.values(functions);
  const runOperations = [api, admit, step, tick, refresh];
  const index = (name: string) => `${table.tableArn}/index/${name}`;

  allow(all, ['dynamodb:GetItem', 'dynamodb:PutItem', 'dynamodb:DeleteItem'], [table.tableArn]);
  allow(all, ['kms:Decrypt', 'kms:GenerateDataKey'], [key.keyArn]);
  allow(runOperations, ['dynamodb:Query'], [table.tableArn, index('history')]);
  allow([api, admit], ['dynamodb:Query'], [index('list'), index('team')]);
  allow([refresh], ['dynamodb:Query'], [index('list')]);
  allow([api, tick], ['dynamodb:Query'], [index('due')]);
  allow([tick], ['dynamodb:Query'], [index('list')]);
  allow(runOperations, ['events:PutEvents'], [bus.eventBusArn]);
  allow(
    runOperations,
    ['states:StartExecution'],
    Workflow.options.map((workflow) => stateMachineArn(scope, workflow)),
  );
  allow([tick], ['lambda:InvokeFunction'], [notify.functionArn, refresh.functionArn]);
  allowDescribingExecutions(scope, tick);
  allowReadingLimits(api, foundation);

  const secrets = credentialSources(config);
  allowSecrets(scope, platformCallers(functions), secrets.platforms, foundation);
  allowIdentityTokens(platformCallers(functions), foundation);
  allowSecrets(scope, [api], secrets.signIn, foundation);
  allowSecrets(scope, [notify], secrets.channels, foundation);
  allowEmail(scope, notify, foundation);
  allowHooks(scope, step, foundation);
}

function allowHooks(scope: Construct, step: IFunction, foundation: Foundation): void {
  const { config, table } = foundation;
  const hooks = allHooks(config);
  allow([step], ['lambda:InvokeFunction'], [...new Set(hooks.flatMap(({ lambda }) => lambda ?? []))]);
  allowSecrets(scope, [step], credentialSources(config).hooks, foundation);
  // What a hook sets is counted against the team's quota.
  if (hooks.length > 0) allow([step], ['dynamodb:Query'], [`${table.tableArn}/index/team`]);
}

function allowDescribingExecutions(scope: Construct, tick: IFunction): void {
  const names = Workflow.options.map((workflow) => `${stateMachineName(scope, workflow)}:*`);
  allow(
    [tick],
    ['states:DescribeExecution'],
    names.map((name) => arnIn(scope, 'states', 'execution', name)),
  );
  Validations.of(tick.role ?? tick).acknowledge(
    ...names.map((name) => ({
      id: `AwsSolutions-IAM5[Resource::arn:<AWS::Partition>:states:<AWS::Region>:<AWS::AccountId>:execution:${name}]`,
      reason:
        'An execution is named when it starts. The wildcard covers those of one state machine, for reading.',
    })),
  );
}

function allowReadingLimits(api: IFunction, { config }: Foundation): void {
  allow([api], ['lambda:GetAccountSettings', ...(sendsBySes(config) ? ['ses:GetAccount'] : [])], ['*']);
  Validations.of(api.role ?? api).acknowledge({
    id: 'AwsSolutions-IAM5[Resource::*]',
    reason: 'The account’s limits, which tenure doctor reads, are no resource that a policy could name.',
  });
}

function allowSecrets(
  scope: Construct,
  readers: IFunction[],
  sources: { source: CredentialSource }[],
  { settings }: Foundation,
): void {
  const secrets = sources.flatMap(({ source }) => source.secret ?? []);
  if (secrets.length === 0) return;
  // Secrets Manager ends an ARN with a hyphen and six characters of its own.
  const arns = secrets.map((secret) =>
    secret.startsWith('arn:') ? secret : arnIn(scope, 'secretsmanager', 'secret', `${secret}-??????`),
  );
  allow(readers, ['secretsmanager:GetSecretValue'], arns);
  allow(readers, ['kms:Decrypt'], settings.secretKeys?.map(({ keyArn }) => keyArn) ?? [], {
    StringEquals: { 'kms:ViaService': `secretsmanager.${Stack.of(scope).region}.amazonaws.com` },
  });
}

function allowIdentityTokens(callers: IFunction[], foundation: Foundation): void {
  const audiences = audiencesIn(foundation);
  if (audiences.length === 0) return;
  allow(callers, ['sts:GetWebIdentityToken'], ['*'], {
    'ForAllValues:StringEquals': { 'sts:IdentityTokenAudience': audiences },
    NumericLessThanEquals: { 'sts:DurationSeconds': IDENTITY_TOKEN_SECONDS },
  });
  for (const caller of callers)
    Validations.of(caller.role ?? caller).acknowledge({
      id: 'AwsSolutions-IAM5[Resource::*]',
      reason: 'A token about the caller has no resource, so its audience and its life are limited instead.',
    });
}

function allowEmail(scope: Construct, notify: IFunction, { config }: Foundation): void {
  const sender = senderOf(config);
  if (!sender || config.mail?.smtp) return;
  const resources = ['identity', 'configuration-set'];
  const arnOf = (resource: string) =>
    Stack.of(scope).formatArn({ service: 'ses', resource, resourceName: '*' });
  allow([notify], ['ses:SendEmail'], resources.map(arnOf), { StringEquals: { 'ses:FromAddress': sender } });
  Validations.of(notify.role ?? notify).acknowledge(
    ...resources.map((resource) => ({
      id: `AwsSolutions-IAM5[Resource::arn:<AWS::Partition>:ses:<AWS::Region>:<AWS::AccountId>:${resource}/*]`,
      reason:
        'SES also checks the default configuration set and, in its sandbox, each recipient. The sender is limited instead.',
    })),
  );
}
