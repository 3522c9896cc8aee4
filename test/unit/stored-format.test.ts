import * as z from 'zod';
import { openStore } from '../../functions/lifecycle/store.ts';
import { digest } from '../../functions/rules/digest.ts';
import * as records from '../../model/records.ts';

test('a stored shape does not change unannounced', () => {
  const shapes = Object.entries(records)
    .filter(([name]) => name.endsWith('Record'))
    .map(([name, schema]) => [name, digest(z.toJSONSchema(schema))]);

  // Before updating this: will a record that an earlier release stored still open? If not, raise FORMAT and migrate.
  expect({ format: records.FORMAT, ...Object.fromEntries(shapes) }).toMatchInlineSnapshot(`
   {
     "ClaimRecord": "5c480568fc689fcc0a0bbaa0",
     "DeploymentRecord": "0df8ea5fed1e27987fad6874",
     "OperationRecord": "b36f7de37a6b6b88c21346df",
     "SessionRecord": "a979632c8303cf2df6ae71ea",
     "SlotsRecord": "92e088a7015ac05041427f7a",
     "ThrottleRecord": "51469ae7a3371df98bca8644",
     "WaiterRecord": "8b5b0feb3cd8637c855a6ab6",
     "format": 1,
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
