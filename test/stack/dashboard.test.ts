// The dashboard's fleet figures, from the hourly rule through the function's log to the widget.
import { functions, resourcesOf } from '../support/stack/template.ts';
import { linuxServer, startTenure, webFarm } from '../support/tenure.ts';

test('the hourly rule has the fleet counted, and each figure on the dashboard is read from that line', async () => {
  const tenure = await startTenure();
  await tenure.provision(webFarm(2));
  for (const name of ['shop', 'gone']) await tenure.provision(linuxServer(name));
  await tenure.succeed('shop', { action: 'power-off' });
  await tenure.succeed('gone', { action: 'destroy' });
  await tenure.sim.set({ taskFaults: [{ do: 'fail', times: 20 }] });
  await tenure.act('shop', { action: 'power-on' });
  const farm = (await tenure.deployment('farm')).machines.length;
  const [{ Arn, Input }] = resourcesOf('Events::Rule').find(
    ({ Properties }) => Properties.ScheduleExpression === 'rate(1 hour)',
  ).Properties.Targets;

  await tenure.service.invoke('refresh', JSON.parse(Input));

  const figures = resourcesOf('Logs::MetricFilter')
    .filter(({ Properties }) => Properties.LogGroupName.includes('Refresh'))
    .map(
      ({
        Properties: {
          FilterPattern,
          MetricTransformations: [{ MetricName, MetricValue }],
        },
      }) => {
        const line = tenure.log.find(({ message }) => FilterPattern === `{ $.message = "${message}" }`);
        return [
          MetricName,
          MetricValue.split('.')
            .slice(1)
            .reduce((value, key) => value[key], line),
        ];
      },
    );
  expect(Arn).toBe(functions.refresh.arn);
  expect(Object.fromEntries(figures)).toEqual({
    deployments: 2,
    machines: farm + 1,
    running: farm,
    expired: 0,
    failed: 1,
    drifted: 0,
    unreadable: 0,
    keptDisks: 0,
  });
  const [{ Properties: dashboard }] = resourcesOf('CloudWatch::Dashboard');
  for (const [name] of figures) expect(dashboard.DashboardBody).toContain(`"Tenure/Tenure","${name}"`);
});
