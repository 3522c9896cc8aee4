import { EventBridgeClient, PutEventsCommand } from '@aws-sdk/client-eventbridge';
import { EventBridgeBus } from '../../functions/aws/event-bus.ts';
import { awsError, inputsOf, mocked } from '../support/aws-faults.ts';

const events = (count) =>
  Array.from({ length: count }, (_, index) => ({ id: `e${index}`, type: 'operation.accepted' }));

function mockedBus() {
  const { client, mock } = mocked(EventBridgeClient);
  const errors = [];
  const bus = new EventBridgeBus(client, 'Bus', { error: (_, fields) => errors.push(fields) });
  return { bus, mock, errors };
}

test('entries that fail inside a successful reply are not reported as sent', async () => {
  const { bus, mock, errors } = mockedBus();
  mock.on(PutEventsCommand).resolves({
    FailedEntryCount: 2,
    Entries: [{ ErrorCode: 'ThrottlingException' }, { EventId: 'taken' }, { ErrorCode: 'InternalFailure' }],
  });

  expect(await bus.publish(events(3))).toEqual(['e1']);
  expect(errors).toEqual([
    { eventId: 'e0', code: 'ThrottlingException' },
    { eventId: 'e2', code: 'InternalFailure' },
  ]);
});

test('events go ten at a time, and a failure is matched to its own request', async () => {
  const { bus, mock } = mockedBus();
  mock.on(PutEventsCommand).callsFake(({ Entries }) => ({
    Entries: Entries.map(({ Detail }) =>
      JSON.parse(Detail).id === 'e12' ? { ErrorCode: 'InternalFailure' } : { EventId: 'taken' },
    ),
  }));

  const accepted = await bus.publish(events(23));

  expect(inputsOf(mock, PutEventsCommand).map(({ Entries }) => Entries.length)).toEqual([10, 10, 3]);
  expect(accepted).toEqual(
    events(23)
      .map(({ id }) => id)
      .filter((id) => id !== 'e12'),
  );
});

test('a throttled request reports nothing as sent', async () => {
  const { bus, mock } = mockedBus();
  mock.on(PutEventsCommand).rejects(awsError('ThrottlingException'));

  await expect(bus.publish(events(1))).rejects.toMatchObject({ name: 'ThrottlingException' });
});
