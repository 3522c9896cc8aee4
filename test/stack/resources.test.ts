import { indexNames } from '../../functions/aws/table-layout.ts';
import { Environment } from '../../model/environment.ts';
import { functions, resourcesOf, stateMachines } from '../support/stack/template.ts';

test('the table outlives the stack, and keeps its logical id, since a new one would replace it', () => {
  const tables = resourcesOf('DynamoDB::Table');

  expect(tables).toMatchObject([
    {
      id: 'ServiceTable603BACCB',
      DeletionPolicy: 'Retain',
      UpdateReplacePolicy: 'Retain',
      Properties: {
        DeletionProtectionEnabled: true,
        PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
      },
    },
  ]);
  expect(tables[0].Properties.GlobalSecondaryIndexes.map(({ IndexName }) => IndexName)).toEqual(indexNames);
});

test('so does the key, without which the table cannot be read', () => {
  expect(resourcesOf('KMS::Key')).toMatchObject([
    { id: 'ServiceKeyB2087346', DeletionPolicy: 'Retain', UpdateReplacePolicy: 'Retain' },
  ]);
});

test('there are six functions, on Node 24', () => {
  expect(Object.keys(functions)).toEqual(['api', 'admit', 'step', 'tick', 'refresh', 'notify']);
  expect(resourcesOf('Lambda::Function').map(({ Properties }) => Properties.Runtime)).toEqual(
    Array(6).fill('nodejs24.x'),
  );
});

test('there are three Standard state machines, and one bus', () => {
  expect(stateMachines.map(({ name }) => name)).toEqual([
    'Tenure-Provision',
    'Tenure-Day2',
    'Tenure-Teardown',
  ]);
  for (const { Properties } of resourcesOf('StepFunctions::StateMachine'))
    expect(Properties.StateMachineType ?? 'STANDARD').toBe('STANDARD');
  expect(resourcesOf('Events::EventBus')).toHaveLength(1);
});

test.each(Object.keys(functions))('the variables of %s name resources of this stack', (name) => {
  const [provision, day2, teardown] = stateMachines;

  expect(Environment.parse(functions[name].variables)).toMatchObject({
    TENURE_TABLE: resourcesOf('DynamoDB::Table')[0].id,
    TENURE_BUS: resourcesOf('Events::EventBus')[0].id,
    TENURE_KEY: expect.stringContaining(resourcesOf('KMS::Key')[0].id),
    TENURE_PROVISION: provision.arn,
    TENURE_DAY2: day2.arn,
    TENURE_TEARDOWN: teardown.arn,
  });
});

function invokersOf({ arn }) {
  return resourcesOf('Lambda::Permission')
    .map(({ Properties }) => Properties)
    .filter(({ FunctionName }) => FunctionName === arn);
}

test('every route of the HTTP API needs an IAM signature, and leads to the API function', () => {
  const routes = resourcesOf('ApiGatewayV2::Route');

  expect(resourcesOf('ApiGatewayV2::Api')).toMatchObject([{ Properties: { ProtocolType: 'HTTP' } }]);
  expect(new Set(routes.map(({ Properties }) => Properties.AuthorizationType))).toEqual(new Set(['AWS_IAM']));
  expect(resourcesOf('ApiGatewayV2::Integration')).toMatchObject([
    { Properties: { IntegrationUri: functions.api.arn, PayloadFormatVersion: '2.0' } },
  ]);
  expect(invokersOf(functions.api)).toMatchObject([{ Principal: 'apigateway.amazonaws.com' }]);
  expect(resourcesOf('Lambda::Url')).toEqual([]);
});

test('rules call the tick once a minute and when an execution is stopped, and may do so', () => {
  const rules = resourcesOf('Events::Rule').filter(({ Properties }) => !Properties.EventBusName);
  const callsTick = { State: 'ENABLED', Targets: [{ Arn: functions.tick.arn }] };
  const stopped = { status: ['ABORTED'], stateMachineArn: stateMachines.map(({ arn }) => arn) };

  expect(rules.map(({ Properties }) => Properties)).toMatchObject([
    { ...callsTick, ScheduleExpression: 'rate(1 minute)' },
    { ...callsTick, EventPattern: { source: ['aws.states'], detail: stopped } },
  ]);
  expect(invokersOf(functions.tick)).toMatchObject(
    rules.map(({ id }) => ({ Principal: 'events.amazonaws.com', SourceArn: `${id}.Arn` })),
  );
});

test('every event on the bus goes to the notify function, or failing that to the dead-letter queue', () => {
  const [queue] = resourcesOf('SQS::Queue');
  const rules = resourcesOf('Events::Rule').filter(({ Properties }) => Properties.EventBusName);

  expect(rules.map(({ Properties }) => Properties)).toMatchObject([
    {
      EventPattern: { source: ['tenure'] },
      Targets: [{ Arn: functions.notify.arn, DeadLetterConfig: { Arn: `${queue.id}.Arn` } }],
    },
  ]);
  expect(invokersOf(functions.notify)).toMatchObject([{ SourceArn: `${rules[0].id}.Arn` }]);
});
