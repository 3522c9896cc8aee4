// What IAM would be asked for each call, and how it would answer.
import { arn } from './template.ts';

const tableOf = ({ TableName, IndexName }, deployed) => [
  arn('dynamodb', `table/${deployed(TableName)}${IndexName ? `/index/${IndexName}` : ''}`),
];

function executionOf({ executionArn }, deployed) {
  const [, machine, name] = /^(.*):([^:]+)$/.exec(executionArn.replace(':execution:', ':stateMachine:'));
  return [`${deployed(machine).replace(':stateMachine:', ':execution:')}:${name}`];
}

const keyOf = ({ KeyId }, deployed) => [deployed(KeyId)];

/** `deployed` turns a name in `tenure local` into the one that the function would have on AWS. */
const resourcesByAction = {
  'dynamodb:GetItem': tableOf,
  'dynamodb:PutItem': tableOf,
  'dynamodb:DeleteItem': tableOf,
  'dynamodb:Query': tableOf,
  'states:StartExecution': ({ stateMachineArn }, deployed) => [deployed(stateMachineArn)],
  'states:DescribeExecution': executionOf,
  'events:PutEvents': ({ Entries }, deployed) =>
    Entries.map(({ EventBusName }) => arn('events', `event-bus/${deployed(EventBusName)}`)),
  'kms:GenerateDataKey': keyOf,
  'kms:Decrypt': keyOf,
  'lambda:InvokeFunction': ({ FunctionName }, deployed) => [
    arn('lambda', `function:${deployed(FunctionName)}`),
  ],
  'sqs:SendMessage': ({ QueueUrl }, deployed) => [`${deployed(QueueUrl)}.Arn`],
  'secretsmanager:GetSecretValue': ({ SecretId }) => [arn('secretsmanager', `secret:${SecretId}-a1B2c3`)],
};

/** A call that is not listed above is taken to need every resource, so that it cannot pass unnoticed. */
export function resourcesNeeded(action, input, deployed) {
  return resourcesByAction[action]?.(input, deployed) ?? ['*'];
}

function matches(pattern, text) {
  const source = pattern
    .replace(/[.+^${}()|[\]\\]/g, '\\$&')
    .replaceAll('*', '.*')
    .replaceAll('?', '.');
  return new RegExp(`^${source}$`).test(text);
}

/** Conditions are not evaluated, so a grant that has one allows nothing here. */
export function allows(grants, action, resource) {
  return grants.some(
    (grant) => !grant.condition && matches(grant.action, action) && matches(grant.resource, resource),
  );
}
