import * as z from 'zod';
import { openStore } from '../../functions/lifecycle/store/index.ts';
import { digest } from '../../functions/rules/digest.ts';
import * as installation from '../../model/installation.ts';
import * as records from '../../model/records.ts';

test('a stored shape does not change unannounced', () => {
  const shapes = Object.entries({ ...records, ...installation })
    .filter(([name]) => name.endsWith('Record'))
    .map(([name, schema]) => [name, digest(z.toJSONSchema(schema))]);

  // Before updating this: will a record that an earlier release stored still open? If not, raise FORMAT and migrate.
  expect({ format: records.FORMAT, ...Object.fromEntries(shapes) }).toMatchInlineSnapshot(`
   {
     "ClaimRecord": "63f0b8214419aba212dc5bfb",
     "DeliveryRecord": "c3b62b05573928285e8b6af6",
     "DeploymentRecord": "9eddc2f493d7b9fa1f2af59f",
     "DestroysRecord": "8d1c6b40376ea85e0c597162",
     "EarlierLoginRecord": "fdf74d3f92f5c4b77aefd41a",
     "EndpointNamesRecord": "163ece910bd1c4f80e3dc017",
     "HeartbeatRecord": "3930381bd59002a91c1a0852",
     "OperationRecord": "b1ad1f896e460367a8fcb503",
     "OwnersRecord": "8ba1fdecdb5313a832ccb72f",
     "PausesRecord": "b032a5ef119b99cfeb0095cf",
     "QuotaRecord": "f763caac0ea90b0a699c87b0",
     "ScheduleRecord": "ef8723ca5d638c55dde7d626",
     "SessionRecord": "a979632c8303cf2df6ae71ea",
     "SigningKeyRecord": "68084fe19adacf556988ce73",
     "SlotsRecord": "92e088a7015ac05041427f7a",
     "ThrottleRecord": "51469ae7a3371df98bca8644",
     "TimingsRecord": "fc3411cd357b66f6198f10f4",
     "WaiterRecord": "04f2a864d71bc080952b535b",
     "format": 2,
   }
  `);
});

test('a record from a newer format is refused, never rewritten', async () => {
  const written = [];
  const table = {
    get: async (key) => ({ ...key, format: records.FORMAT + 1, version: 1, data: '{}', indexes: {} }),
    put: async (item) => written.push(item),
    search: async () => [],
  };

  await expect(
    openStore(table).deployments.update('shop', (record) => (record.protected = false)),
  ).rejects.toThrow('newer Tenure');
  expect(written).toEqual([]);
});
