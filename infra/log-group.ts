import { RemovalPolicy, Stack } from 'aws-cdk-lib';
import type { Metric } from 'aws-cdk-lib/aws-cloudwatch';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { type IFilterPattern, LogGroup, MetricFilter, type RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { Construct } from 'constructs';

/** It outlives the stack, unless the deploy that made it fails. */
export function logGroup(scope: Construct, id: string, retention: RetentionDays): LogGroup {
  return new LogGroup(scope, id, { retention, removalPolicy: RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE });
}

/** Made from a function's log, so that the function needs no right and no network path to CloudWatch. */
export function logMetric(
  handler: LambdaFunction,
  metricName: string,
  filterPattern: IFilterPattern,
  metricValue = '1',
): Metric {
  return new MetricFilter(handler, metricName, {
    logGroup: handler.logGroup,
    metricNamespace: `Tenure/${Stack.of(handler).stackName}`,
    metricName,
    filterPattern,
    metricValue,
  }).metric();
}
