import { DescribeExecutionCommand, SFNClient, StartExecutionCommand } from '@aws-sdk/client-sfn';
import { StepFunctionsWorkflows } from '../../functions/aws/workflows.ts';
import { awsError, inputsOf, mocked } from '../support/aws-faults.ts';

const PREFIX = 'arn:aws:states:us-east-1:123456789012';
const ticket = { deployment: 'shop', operationId: 'op' };

function mockedWorkflows() {
  const { client, mock } = mocked(SFNClient);
  return { workflows: new StepFunctionsWorkflows(client, { day2: `${PREFIX}:stateMachine:Day2` }), mock };
}

test('ExecutionAlreadyExists means already started, and a repeat sends the very same request', async () => {
  const { workflows, mock } = mockedWorkflows();
  mock.on(StartExecutionCommand).resolvesOnce({}).rejects(awsError('ExecutionAlreadyExists'));

  await workflows.start('day2', 'op-1', ticket);
  await workflows.start('day2', 'op-1', ticket);

  const request = {
    stateMachineArn: `${PREFIX}:stateMachine:Day2`,
    name: 'op-1',
    input: JSON.stringify({ ticket }),
  };
  expect(inputsOf(mock, StartExecutionCommand)).toEqual([request, request]);
});

test('throttling is taken neither for a start nor for a missing execution', async () => {
  const { workflows, mock } = mockedWorkflows();
  mock.rejects(awsError('ThrottlingException'));

  await expect(workflows.start('day2', 'op-1', ticket)).rejects.toThrow('ThrottlingException');
  await expect(workflows.statusOf('day2', 'op-1')).rejects.toThrow('ThrottlingException');
});

test.each([
  ['RUNNING', 'running'],
  ['ABORTED', 'stopped'],
  ['SUCCEEDED', 'ended'],
  ['FAILED', 'ended'],
  ['TIMED_OUT', 'ended'],
])('an execution that is %s reads as %s', async (status, expected) => {
  const { workflows, mock } = mockedWorkflows();
  mock.on(DescribeExecutionCommand, { executionArn: `${PREFIX}:execution:Day2:op-1` }).resolves({ status });

  expect(await workflows.statusOf('day2', 'op-1')).toBe(expected);
});

test('an execution that cannot be described yet is missing, not ended', async () => {
  const { workflows, mock } = mockedWorkflows();
  mock.on(DescribeExecutionCommand).rejects(awsError('ExecutionDoesNotExist'));

  expect(await workflows.statusOf('day2', 'op-1')).toBe('missing');
});
