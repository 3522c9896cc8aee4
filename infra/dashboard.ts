import { Duration } from 'aws-cdk-lib';
import {
  AlarmStatusWidget,
  Dashboard,
  GraphWidget,
  type IMetric,
  LogQueryWidget,
  SingleValueWidget,
} from 'aws-cdk-lib/aws-cloudwatch';
import { FilterPattern } from 'aws-cdk-lib/aws-logs';
import type { Construct } from 'constructs';
import { FLEET_COUNTED, fleetFigures } from '../model/fleet.ts';
import type { Alarms } from './alarms.ts';
import type { Functions } from './functions.ts';
import type { FrontDoor } from './front-door.ts';
import { logMetric } from './log-group.ts';
import type { StateMachines } from './state-machines.ts';

const FULL_WIDTH = 24;

interface Watched {
  api: FrontDoor['api'];
  alarms: Alarms;
  functions: Functions;
  stateMachines: StateMachines;
}

export function addDashboard(
  scope: Construct,
  { api, alarms, functions, stateMachines }: Watched,
): Dashboard {
  const graph = (title: string, left: IMetric[]) => new GraphWidget({ title, left, width: FULL_WIDTH / 3 });
  const each = <Part>(parts: Record<string, Part>, metricOf: (part: Part, label: string) => IMetric) =>
    Object.entries(parts).map(([label, part]) => metricOf(part, label));

  const counted = FilterPattern.stringValue('$.message', '=', FLEET_COUNTED);
  const fleet = Object.entries(fleetFigures).map(([figure, label]) =>
    logMetric(functions.refresh, figure, counted, `$.fleet.${figure}`).with({
      label,
      statistic: 'Maximum',
      period: Duration.hours(1),
    }),
  );

  return new Dashboard(scope, 'Dashboard', {
    widgets: [
      [new AlarmStatusWidget({ title: 'Alarms', alarms: alarms.all, width: FULL_WIDTH })],
      [
        new SingleValueWidget({
          title: 'The fleet, counted hourly',
          metrics: fleet,
          sparkline: true,
          width: FULL_WIDTH,
          height: 4,
        }),
      ],
      [
        new LogQueryWidget({
          title: 'What needs a person',
          logGroupNames: [alarms.incidentLog.logGroupName],
          queryLines: [
            'fields detail.at, detail.deployment, detail.team, detail.operationId, detail.message',
            'sort @timestamp desc',
            'limit 50',
          ],
          width: FULL_WIDTH,
        }),
      ],
      [
        graph('API requests', [
          api.metricCount({ label: 'all' }),
          api.metricClientError({ label: '4xx' }),
          api.metricServerError({ label: '5xx' }),
        ]),
        graph(
          'Executions started',
          each(stateMachines, (machine, label) => machine.metricStarted({ label })),
        ),
        graph(
          'Executions failed',
          each(stateMachines, (machine, label) => machine.metricFailed({ label })),
        ),
      ],
      [
        graph(
          'Function errors',
          each(functions, (handler, label) => handler.metricErrors({ label })),
        ),
        graph(
          'Function throttles',
          each(functions, (handler, label) => handler.metricThrottles({ label })),
        ),
        graph(
          'Longest invocations',
          each(functions, (handler, label) => handler.metricDuration({ label, statistic: 'Maximum' })),
        ),
      ],
    ],
  });
}
