import * as z from 'zod';
import { openStore } from '../../functions/lifecycle/store/index.ts';
import { digest } from '../../functions/rules/digest.ts';
import * as deployment from '../../model/deployment-record.ts';
import * as installation from '../../model/installation.ts';
import * as payload from '../../model/payload.ts';
import * as records from '../../model/records.ts';
import * as rollouts from '../../model/rollout-record.ts';

test('a stored shape does not change unannounced', () => {
  const shapes = Object.entries({ ...records, ...deployment, ...installation, ...payload, ...rollouts })
    .filter(([name]) => /(Record|Payload|Spec)$/.test(name))
    .map(([name, schema]) => [name, digest(z.toJSONSchema(schema, { unrepresentable: 'any' }))]);

  // Before updating this: will a record that an earlier release stored still open? If not, raise FORMAT and migrate.
  expect({ format: records.FORMAT, ...Object.fromEntries(shapes) }).toMatchInlineSnapshot(`
   {
     "BackfillRecord": "f061e138330f307e6b13fd73",
     "ClaimRecord": "63f0b8214419aba212dc5bfb",
     "DeliveryRecord": "d9ec2889dcc763869c265def",
     "DeploymentRecord": "45419b6c65bc5a7473e983ac",
     "DestroysRecord": "8d1c6b40376ea85e0c597162",
     "EarlierLoginRecord": "fdf74d3f92f5c4b77aefd41a",
     "EarlyStartsRecord": "26991fcb610e25234b8b0642",
     "EndpointNamesRecord": "163ece910bd1c4f80e3dc017",
     "HeartbeatRecord": "3930381bd59002a91c1a0852",
     "MemberRecord": "4833161fcb9fdd0db0327357",
     "OperationPayload": "2c92f155c62b39a7160d7591",
     "OperationRecord": "b0e1bc61583c51a19a5ea3c9",
     "OwnersRecord": "8ba1fdecdb5313a832ccb72f",
     "PacingRecord": "0a8f890ab65de12b06ea18b3",
     "PartRecord": "5b069db5cccfd8f61699e23c",
     "PausesRecord": "5dbfaac842c380d863dd94b5",
     "QuotaRecord": "f763caac0ea90b0a699c87b0",
     "RolloutRecord": "41a8dda0ce0a5b9701173aeb",
     "ScheduleRecord": "f90e9f96194b999f50f72f1e",
     "SessionRecord": "a979632c8303cf2df6ae71ea",
     "SigningKeyRecord": "68084fe19adacf556988ce73",
     "SlotsRecord": "92e088a7015ac05041427f7a",
     "StoredSpec": "f943806fe5bdfa638b0bfbab",
     "ThrottleRecord": "51469ae7a3371df98bca8644",
     "TimingsRecord": "fc3411cd357b66f6198f10f4",
     "WaiterRecord": "04f2a864d71bc080952b535b",
     "format": 2,
   }
  `);
});

const payloadOf = (request) => ({ request, lookups: {}, admissionData: {}, secrets: [] });

test.each([
  ['an action that does not exist', { action: 'explode' }, false],
  ['a field of the wrong type', { action: 'destroy', keepDisks: {} }, false],
  ['a field missing', { action: 'remove-machines' }, false],
  [
    'a time that admission would refuse today',
    { action: 'extend-lease', until: '9999-12-31T00:00:00.000Z' },
    true,
  ],
])('a stored request with %s: %j is read: %s', (_, request, isRead) => {
  expect(payload.OperationPayload.safeParse(payloadOf(request)).success).toBe(isRead);
});

test('a record from a newer format is refused, never rewritten', async () => {
  const written = [];
  const table = {
    get: async (key) => ({ ...key, format: records.FORMAT + 1, version: 1, data: '{}', indexes: {} }),
    put: async (item) => written.push(item),
    search: async () => [],
  };

  await expect(
    openStore(table).deployments.update('shop', (record) => ({ ...record, owner: 'other' })),
  ).rejects.toThrow('newer Tenure');
  expect(written).toEqual([]);
});
