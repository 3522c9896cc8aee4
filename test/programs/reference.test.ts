import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { generatedFiles } from '../../reference/index.ts';
import { documents, read } from '../support/docs.ts';

test.each(Object.entries(generatedFiles()))('%s is as npm run docs would write it', (file, text) => {
  expect(read(file)).toBe(text);
});

describe.each([
  ['configuration', ({ endpoints }) => endpoints, { endpoints: { vcd: { platform: 'vcd', url: 7 } } }],
  ['deployment', ({ endpoint, offering }) => endpoint ?? offering, { name: 'shop', leese: '14d' }],
])('the JSON Schema of the %s file', (name, isOne, mistake) => {
  const validate = addFormats(new Ajv({ strict: false, logger: false })).compile(
    JSON.parse(read(`schemas/${name}.schema.json`)),
  );

  test.each(documents.filter(([, document]) => isOne(document)))('takes %s', (_, document) => {
    expect(validate(document) ? [] : validate.errors).toEqual([]);
  });

  test('refuses a mistake', () => {
    expect(validate(mistake)).toBe(false);
  });
});
