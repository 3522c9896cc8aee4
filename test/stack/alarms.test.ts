// Each alarm's rule, as it is in the template, against the events that Tenure really publishes.
import { readFileSync, writeFileSync } from 'node:fs';
import { startWithHook } from '../hooks/support.ts';
import { functions, resourcesOf } from '../support/stack/template.ts';
import { linuxServer, startTenure, vApp } from '../support/tenure.ts';
import { goTo, jan, officeHours, receiver } from '../support/timekeeping.ts';
import { vra8As } from '../support/vra8-colleague.ts';

const alarms = resourcesOf('CloudWatch::Alarm').map(({ Properties }) => ({
  name: Properties.AlarmName.replace('Tenure-', ''),
  ...Properties,
}));
const rules = resourcesOf('Events::Rule').map(({ Properties }) => Properties);

/** As much of EventBridge's matching as the rules use: exact values, anything-but, a least number, and $or. */
function matches(pattern, value) {
  if (Array.isArray(pattern)) return pattern.some((choice) => isChoice(choice, value));
  return Object.entries(pattern).every(([field, inner]) =>
    field === '$or' ? inner.some((choice) => matches(choice, value)) : matches(inner, value?.[field]),
  );
}

function isChoice(choice, value) {
  if (choice.numeric) return choice.numeric[0] === '>=' && value >= choice.numeric[1];
  return choice['anything-but']
    ? value !== undefined && !choice['anything-but'].includes(value)
    : choice === value;
}

/** The alarms whose metric counts a rule that matches an event since the last look. */
function raisedBy({ published }) {
  const events = published.splice(0).map((detail) => ({ source: 'tenure', detail }));
  return alarms
    .filter(({ Dimensions = [] }) => {
      const { EventBusName, RuleName } = Object.fromEntries(
        Dimensions.map(({ Name, Value }) => [Name, Value]),
      );
      const rule = RuleName && rules.find((it) => it.Name === RuleName && it.EventBusName === EventBusName);
      return rule && events.some((event) => matches(rule.EventPattern, event));
    })
    .map(({ name }) => name);
}

test('slow work and a failed destroy raise their alarms, and ordinary work and failures none', async () => {
  const tenure = await startTenure();
  await tenure.provision();
  await tenure.sim.set({ taskFaults: [{ do: 'fail' }] });
  expect((await tenure.act('shop', { action: 'reboot' })).status).toBe('failed');
  expect(raisedBy(tenure)).toEqual([]);

  await tenure.sim.set({ taskFaults: [{ do: 'slow', ms: 35 * 60_000 }] });
  await tenure.succeed('shop', { action: 'reboot' });
  expect(raisedBy(tenure)).toEqual(['overdue-operation']);

  await tenure.sim.set({ taskFaults: [{ do: 'fail', times: 20 }] });
  await tenure.act('shop', { action: 'destroy' });
  expect(raisedBy(tenure)).toEqual(['failed-teardown']);
});

test('a hook that fails after the work raises its alarm', async () => {
  const { tenure } = await startWithHook('after-reboot', () => ({ statusCode: 400 }));
  await tenure.provision();

  await tenure.act('shop', { action: 'reboot' });

  expect(raisedBy(tenure)).toEqual(['failed-hook']);
});

test('a request whose fate cannot be learnt raises its alarm', async () => {
  const tenure = await startTenure({
    settings: { faults: [{ method: 'POST', path: '/request', do: 'lose-request' }] },
  });
  const started = await tenure.submit('/deployments', linuxServer());
  await tenure.idle();
  await (await vra8As(tenure.sim)).deploy('shop');

  await tenure.finish(started);

  expect(raisedBy(tenure)).toEqual(['unknown-outcome']);
});

test('a refused login raises its alarm, whether a refresh or an operation meets it', async () => {
  const tenure = await startTenure();
  await tenure.provision();
  const { credentials } = tenure.options.config.endpoints.find(({ name }) => name === 'vra8');
  writeFileSync(credentials.file, JSON.stringify({ username: 'tenure', password: 'changed' }));
  await tenure.sim.set({ faults: [{ path: '/deployment/', do: 'status', status: 401, times: 100 }] });

  await tenure.skip(180);
  await tenure.tick();
  expect(raisedBy(tenure)).toEqual(['endpoint-refusing']);

  expect((await tenure.act('shop', { action: 'refresh' })).error.code).toBe('login-refused');
  expect(raisedBy(tenure)).toEqual(['endpoint-refusing']);
});

test('a schedule raises its alarm at the third failure in a row, and not before', async () => {
  const tenure = await startTenure();
  await tenure.api.put('/v1/schedules/office', officeHours);
  await tenure.provision(linuxServer('shop', { schedule: 'office' }));
  await goTo(tenure, jan('07 18:00'));
  await tenure.sim.set({ taskFaults: [{ do: 'fail', times: 20 }] });

  for (const time of ['08 06:00', '08 06:03']) await goTo(tenure, jan(time));
  expect(raisedBy(tenure)).toEqual([]);

  await goTo(tenure, jan('08 06:10'));
  expect(raisedBy(tenure)).toEqual(['failing-automation']);
});

test('a renewal raises its alarm each time that it fails, and not when it succeeds', async () => {
  const tenure = await startTenure();
  await tenure.provision(vApp(['a']));
  await goTo(tenure, jan('11 10:00'));
  expect(raisedBy(tenure)).toEqual([]);
  await tenure.sim.set({
    faults: [{ method: 'PUT', path: 'leaseSettings', do: 'status', status: 400, times: 9 }],
  });

  for (const day of [15, 17]) {
    await goTo(tenure, jan(`${day} 10:00`));
    expect(raisedBy(tenure)).toEqual(['failing-renewal']);
  }
});

test('a channel raises its alarm when it refuses a notice for the third time', async () => {
  const hook = Object.assign(await receiver(), { status: 500 });
  const tenure = await startTenure({
    config: { notify: [{ webhook: hook.url, events: ['operation.succeeded'] }] },
  });
  const { MetricName } = alarms.find(({ name }) => name === 'failing-notices');
  const { FilterPattern, LogGroupName } = resourcesOf('Logs::MetricFilter').find(
    ({ Properties }) => Properties.MetricTransformations[0].MetricName === MetricName,
  ).Properties;
  const [, field, least] = /^\{ \$\.(\w+) >= (\d+) \}$/.exec(FilterPattern);
  const counted = [];

  await tenure.provision();
  await tenure.service.backgroundDone();
  for (const time of ['07 09:20', '07 09:40']) {
    await goTo(tenure, jan(time));
    counted.push(tenure.log.filter((line) => line[field] >= Number(least)).length);
  }

  expect([counted, hook.requests.length]).toEqual([[0, 1], 3]);
  expect(LogGroupName).toContain('Notify');
});

test('a tick that does not run counts as silent, and one dead letter is enough', () => {
  const [tick, letters] = ['silent-tick', 'dead-letters'].map((wanted) =>
    alarms.find(({ name }) => name === wanted),
  );
  const ofTick = (MetricName) => ({
    MetricStat: { Metric: { MetricName, Dimensions: [{ Value: functions.tick.arn.split(':').at(-1) }] } },
  });

  expect(tick).toMatchObject({
    ComparisonOperator: 'LessThanThreshold',
    TreatMissingData: 'breaching',
    Metrics: [{ Expression: 'runs - failures' }, ofTick('Invocations'), ofTick('Errors')],
  });
  expect(letters).toMatchObject({
    Threshold: 1,
    Dimensions: [{ Value: `${resourcesOf('SQS::Queue')[0].id}.QueueName` }],
  });
});

test('every alarm goes to a topic that lets it publish, and has its entry in the runbook', () => {
  const [topic] = resourcesOf('SNS::Topic');
  const entries = [...readFileSync('docs/reference/runbook.md', 'utf8').matchAll(/^## (.*)$/gm)].map(
    ([, name]) => name,
  );

  for (const { AlarmActions } of alarms) expect(AlarmActions).toEqual([topic.id]);
  expect(resourcesOf('SNS::TopicPolicy')[0].Properties.PolicyDocument.Statement).toContainEqual(
    expect.objectContaining({ Effect: 'Allow', Principal: { Service: 'cloudwatch.amazonaws.com' } }),
  );
  expect(resourcesOf('SNS::Subscription')).toMatchObject([
    { Properties: { Endpoint: 'platform@example.com' } },
  ]);
  expect(entries).toEqual(alarms.map(({ name }) => name));
});
