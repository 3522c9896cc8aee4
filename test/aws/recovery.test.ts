// What the user sees when AWS misbehaves under the whole service.
import { awsError, connectionReset, onTheWire } from '../support/aws-faults.ts';
import { linuxServer, startTenure } from '../support/tenure.ts';

function startWith(service, meddle) {
  return startTenure({
    adjustHost(host) {
      onTheWire(host.aws[service], meddle);
      return host;
    },
  });
}

test('an operation whose start stays throttled is accepted, and the tick starts it', async () => {
  let throttled = true;
  const tenure = await startWith('stepFunctions', (_name, _input, send) =>
    throttled ? Promise.reject(awsError('ThrottlingException')) : send(),
  );
  tenure.expectsErrors = true;

  const operation = await tenure.submit('/deployments', linuxServer());
  expect(await tenure.sim.tasks()).toEqual([]);
  throttled = false;

  expect((await tenure.finish(operation)).status).toBe('succeeded');
  expect(await tenure.sim.tasks()).toEqual(['Create']);
});

test('events that the bus failed are sent later', async () => {
  let failing = true;
  const tenure = await startWith('eventBridge', async (_, { Entries }, send) => {
    if (!failing) return send();
    const failed = Entries.map(() => ({ ErrorCode: 'InternalFailure' }));
    return { response: {}, output: { $metadata: {}, FailedEntryCount: failed.length, Entries: failed } };
  });
  tenure.expectsErrors = true;
  await tenure.provision();
  expect(tenure.published).toEqual([]);

  failing = false;
  await tenure.tick();

  const trail = (await tenure.api.get('/v1/deployments/shop/events')).body.items;
  expect(trail).not.toEqual([]);
  expect(tenure.published.map(({ id }) => id).sort()).toEqual(trail.map(({ id }) => id).sort());
});

test('nothing is made twice when the first reply to every write is lost', async () => {
  const answered = new Set();
  const tenure = await startWith('dynamoDb', async (name, input, send) => {
    const reply = await send();
    if (name !== 'PutItemCommand' || answered.has(input.Item.writeId.S)) return reply;
    answered.add(input.Item.writeId.S);
    throw connectionReset();
  });

  await tenure.provision();

  expect(answered.size).toBeGreaterThan(5);
  expect(await tenure.sim.tasks()).toEqual(['Create']);
});
