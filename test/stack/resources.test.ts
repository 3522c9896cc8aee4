import { indexNames } from '../../functions/aws/table-layout.ts';
import { Environment } from '../../model/environment.ts';
import { arnOf, functions, ownFunctions, resourcesOf, stateMachines } from '../support/stack/template.ts';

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
    { id: 'ServiceKeyB2087346', DeletionPolicy: 'RetainExceptOnCreate', UpdateReplacePolicy: 'Retain' },
  ]);
});

test('there are six functions, on Node 24', () => {
  expect(Object.keys(functions)).toEqual(['api', 'admit', 'step', 'tick', 'refresh', 'notify']);
  expect(ownFunctions.map(({ Properties }) => Properties.Runtime)).toEqual(Array(6).fill('nodejs24.x'));
});

test('there are four Standard state machines, and one bus', () => {
  expect(stateMachines.map(({ name }) => name)).toEqual([
    'Tenure-Provision',
    'Tenure-Day2',
    'Tenure-Teardown',
    'Tenure-Rollout',
  ]);
  for (const { Properties } of resourcesOf('StepFunctions::StateMachine'))
    expect(Properties.StateMachineType ?? 'STANDARD').toBe('STANDARD');
  expect(resourcesOf('Events::EventBus')).toHaveLength(1);
});

test.each(Object.keys(functions))('the variables of %s name resources of this stack', (name) => {
  const [provision, day2, teardown, rollout] = stateMachines;

  expect(Environment.parse(functions[name].variables)).toMatchObject({
    TENURE_TABLE: resourcesOf('DynamoDB::Table')[0].id,
    TENURE_BUS: resourcesOf('Events::EventBus')[0].id,
    TENURE_KEY: expect.stringContaining(resourcesOf('KMS::Key')[0].id),
    TENURE_PROVISION: provision.arn,
    TENURE_DAY2: day2.arn,
    TENURE_TEARDOWN: teardown.arn,
    TENURE_ROLLOUT: rollout.arn,
  });
});

function invokersOf({ arn }) {
  return resourcesOf('Lambda::Permission')
    .map(({ Properties }) => Properties)
    .filter(({ FunctionName }) => FunctionName === arn);
}

test('every route but the one for signing in needs a signature or a token, and leads to the API function', () => {
  const routes = resourcesOf('ApiGatewayV2::Route').map(({ Properties }) => [
    Properties.RouteKey,
    Properties.AuthorizationType,
  ]);

  expect(resourcesOf('ApiGatewayV2::Api')).toMatchObject([{ Properties: { ProtocolType: 'HTTP' } }]);
  expect(Object.fromEntries(routes)).toEqual({
    'ANY /iam/v1/{proxy+}': 'AWS_IAM',
    'ANY /v1/{proxy+}': 'JWT',
    'GET /v1/sign-in': 'NONE',
  });
  expect(resourcesOf('ApiGatewayV2::Authorizer')).toMatchObject([
    { Properties: { JwtConfiguration: { Issuer: 'https://login.example.com', Audience: ['tenure'] } } },
  ]);
  expect(resourcesOf('ApiGatewayV2::Integration')).toMatchObject([
    { Properties: { IntegrationUri: functions.api.arn, PayloadFormatVersion: '2.0' } },
  ]);
  expect(invokersOf(functions.api)).toMatchObject(
    routes.map(() => ({ Principal: 'apigateway.amazonaws.com' })),
  );
  expect(resourcesOf('Lambda::Url')).toEqual([]);
});

test('rules call the tick once a minute and when an execution is stopped, and may do so', () => {
  const rules = resourcesOf('Events::Rule').filter(
    ({ Properties }) => !Properties.EventBusName && Properties.Targets[0].Arn === functions.tick.arn,
  );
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
  const rules = resourcesOf('Events::Rule').filter(({ id }) => id.startsWith('ServiceNotices'));

  expect(rules.map(({ Properties }) => Properties)).toMatchObject([
    {
      EventPattern: { source: ['tenure'] },
      Targets: [{ Arn: functions.notify.arn, DeadLetterConfig: { Arn: `${queue.id}.Arn` } }],
    },
  ]);
  expect(invokersOf(functions.notify)).toMatchObject([{ SourceArn: `${rules[0].id}.Arn` }]);
});

test('whatever nobody waits for ends in the dead-letter queue if it fails', () => {
  const queue = `${resourcesOf('SQS::Queue')[0].id}.Arn`;
  const targets = resourcesOf('Events::Rule').flatMap(({ Properties }) => Properties.Targets);
  const guarded = resourcesOf('Lambda::Function').filter(
    ({ Properties }) => Properties.DeadLetterConfig?.TargetArn === queue,
  );

  expect(new Set(targets.map(({ DeadLetterConfig }) => DeadLetterConfig?.Arn))).toEqual(new Set([queue]));
  expect(guarded.map(({ id }) => arnOf(id))).toEqual([
    functions.tick.arn,
    functions.refresh.arn,
    functions.notify.arn,
  ]);
});

test('the API is throttled and logged, and no log is kept for ever', () => {
  expect(resourcesOf('ApiGatewayV2::Stage')).toMatchObject([
    {
      Properties: {
        DefaultRouteSettings: { ThrottlingRateLimit: 100, ThrottlingBurstLimit: 200 },
        AccessLogSettings: { Format: expect.stringContaining('$context.requestId') },
      },
    },
  ]);
  expect(new Set(resourcesOf('Logs::LogGroup').map(({ Properties }) => Properties.RetentionInDays))).toEqual(
    new Set([90]),
  );
});
