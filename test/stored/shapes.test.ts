import { readdirSync } from 'node:fs';
import * as z from 'zod';
import { openStore } from '../../functions/lifecycle/store/index.ts';
import { digest } from '../../functions/rules/digest.ts';
import * as installation from '../../model/installation.ts';
import * as offerings from '../../model/offering.ts';
import { FORMAT } from '../../model/records/format.ts';
import { OperationPayload } from '../../model/records/payload.ts';
import * as search from '../../model/search.ts';

const folder = new URL('../../model/records/', import.meta.url);

test('a stored shape does not change unannounced', async () => {
  const records = await Promise.all(readdirSync(folder).map((file) => import(`../../model/records/${file}`)));
  const shapes = [installation, offerings, search, ...records]
    .flatMap((exported) => Object.entries(exported))
    .filter(([name]) => /(Record|Payload|Spec)$/.test(name))
    .map(([name, schema]) => [name, digest(z.toJSONSchema(schema, { unrepresentable: 'any' }))]);

  // Before updating this: will a record that an earlier release stored still open? If not, raise FORMAT and migrate.
  expect({ format: FORMAT, ...Object.fromEntries(shapes) }).toMatchInlineSnapshot(`
   {
     "BackfillRecord": "0620ab5a06850b0b1e851439",
     "ClaimRecord": "63f0b8214419aba212dc5bfb",
     "CountedRecord": "0463e6e0a035691590282e4e",
     "DeliveryRecord": "7c15b3a499be9f74bf25fc15",
     "DeploymentRecord": "e88f9e6439724a7d35de1ef5",
     "DestroysRecord": "8d1c6b40376ea85e0c597162",
     "EarlierLoginRecord": "fdf74d3f92f5c4b77aefd41a",
     "EarlyStartsRecord": "26991fcb610e25234b8b0642",
     "EndpointNamesRecord": "163ece910bd1c4f80e3dc017",
     "HeartbeatRecord": "6931be215d2556dc00d734df",
     "HooksRecord": "99b2fab4f079ca50803517c4",
     "MemberRecord": "68cde012b0972386545cdf61",
     "MeteringRecord": "6784342a10a2ffa6bd8833e1",
     "MonthRecord": "21f6b6b583e67f7f084990db",
     "OfferingRecord": "20d98e4f65a525d8f929b45e",
     "OperationPayload": "9ed84a27ddcd129120bd1f41",
     "OperationRecord": "7a7c898e214a23140959705e",
     "OwnersRecord": "8ba1fdecdb5313a832ccb72f",
     "PacingRecord": "0a8f890ab65de12b06ea18b3",
     "PartRecord": "5b069db5cccfd8f61699e23c",
     "PausesRecord": "ed593de8237ebccae36e1308",
     "PointerRecord": "2341fc4ac05be97759b9ebe3",
     "QuotaRecord": "f763caac0ea90b0a699c87b0",
     "ReadingRecord": "a493733c33a6c120ae594411",
     "RolloutRecord": "41a8dda0ce0a5b9701173aeb",
     "ScheduleRecord": "f90e9f96194b999f50f72f1e",
     "SessionRecord": "a979632c8303cf2df6ae71ea",
     "SigningKeyRecord": "68084fe19adacf556988ce73",
     "SlotsRecord": "92e088a7015ac05041427f7a",
     "StoredSpec": "9e7e4a465fb75d1eaf7da7cf",
     "TallyRecord": "cb50d868d7d3e8e0163b8730",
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
  expect(OperationPayload.safeParse(payloadOf(request)).success).toBe(isRead);
});

test('a record from a newer format is refused, never rewritten', async () => {
  const written = [];
  const table = {
    get: async (key) => ({ ...key, format: FORMAT + 1, version: 1, data: '{}', indexes: {} }),
    put: async (item) => written.push(item),
    search: async () => [],
  };

  await expect(
    openStore(table).deployments.update('shop', (record) => ({ ...record, owner: 'other' })),
  ).rejects.toThrow('newer Tenure');
  expect(written).toEqual([]);
});
