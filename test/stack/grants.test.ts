// The scenarios show that the grants are enough. This shows that none comes or goes unnoticed, even one that
// only a rare path uses.
import { functions } from '../support/stack/template.ts';

const everyFunction = [
  'dynamodb:DeleteItem table/Table',
  'dynamodb:GetItem table/Table',
  'dynamodb:PutItem table/Table',
  'kms:Decrypt key/Key',
  'kms:GenerateDataKey key/Key',
];
const toRunOperations = [
  'dynamodb:Query table/Table/index/history',
  'dynamodb:Query table/Table',
  'events:PutEvents event-bus/Bus',
  'states:StartExecution stateMachine:Tenure-Day2',
  'states:StartExecution stateMachine:Tenure-Provision',
  'states:StartExecution stateMachine:Tenure-Rollout',
  'states:StartExecution stateMachine:Tenure-Teardown',
];
const toCheckRequests = [...toRunOperations, 'secretsmanager:GetSecretValue secret:tenure/vra8-??????'];
const toList = ['dynamodb:Query table/Table/index/list', 'dynamodb:Query table/Table/index/team'];
const unattended = 'sqs:SendMessage DeadLetters.Arn';
const ownLog = (group) => [`logs:CreateLogStream ${group}.Arn`, `logs:PutLogEvents ${group}.Arn`];

const shorten = (resource) =>
  resource.replace(/^arn:(?:[^:]*:){4}/, '').replace(/Service(\w+)[0-9A-F]{8}/, '$1');

test.each([
  [
    'api',
    [
      ...ownLog('ApiLogs'),
      ...toCheckRequests,
      ...toList,
      'dynamodb:Query table/Table/index/due',
      'lambda:GetAccountSettings *',
      'ses:GetAccount *',
    ],
  ],
  ['admit', [...ownLog('AdmitLogs'), ...toCheckRequests, ...toList]],
  [
    'refresh',
    [...ownLog('RefreshLogs'), unattended, ...toCheckRequests, 'dynamodb:Query table/Table/index/list'],
  ],
  ['step', [...ownLog('StepLogs'), ...toCheckRequests]],
  [
    'tick',
    [
      ...ownLog('TickLogs'),
      unattended,
      ...toRunOperations,
      'lambda:InvokeFunction function:Tenure-Notify',
      'lambda:InvokeFunction function:Tenure-Refresh',
      'dynamodb:Query table/Table/index/due',
      'dynamodb:Query table/Table/index/list',
      'states:DescribeExecution execution:Tenure-Day2:*',
      'states:DescribeExecution execution:Tenure-Provision:*',
      'states:DescribeExecution execution:Tenure-Rollout:*',
      'states:DescribeExecution execution:Tenure-Teardown:*',
    ],
  ],
  [
    'notify',
    [
      ...ownLog('NotifyLogs'),
      'secretsmanager:GetSecretValue secret:tenure/slack-??????',
      'ses:SendEmail identity/*',
      'ses:SendEmail configuration-set/*',
      unattended,
    ],
  ],
])('%s has these grants and no others', (name, own) => {
  const granted = functions[name].grants.map(({ action, resource }) => `${action} ${shorten(resource)}`);

  expect(granted.sort()).toEqual([...everyFunction, ...own].sort());
});

test('email can be sent only from the configured address', () => {
  const grants = functions.notify.grants.filter(({ action }) => action === 'ses:SendEmail');
  const fromTheSender = { StringEquals: { 'ses:FromAddress': 'platform@example.com' } };

  expect(grants.map(({ condition }) => condition)).toEqual([fromTheSender, fromTheSender]);
});
