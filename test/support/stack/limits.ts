// AWS's limits on size, which the embedded engines do not all enforce.
const KIB = 1024;
const LARGEST_PAYLOAD_BYTES = 256 * KIB;

const bytesOf = (value) => Buffer.byteLength(value instanceof Uint8Array ? value : String(value));
const totalBytes = (values) => values.reduce((sum, value) => sum + bytesOf(value), 0);

const excess = (what, bytes, most) =>
  bytes > most ? [`${what} of ${bytes} bytes, where AWS allows ${most}`] : [];

const checksByAction = {
  // Tenure's attributes are all scalars, and an item's size is that of their names and values.
  'dynamodb:PutItem': ({ Item }) =>
    excess(
      'an item',
      totalBytes([...Object.keys(Item), ...Object.values(Item).flatMap(Object.values)]),
      400 * KIB,
    ),
  'states:StartExecution': ({ input }) => excess('an input', bytesOf(input), LARGEST_PAYLOAD_BYTES),
  'events:PutEvents': ({ Entries }) =>
    excess('events', totalBytes(Entries.flatMap(Object.values)), 1024 * KIB),
};

export const excessesOfCall = (action, input) => checksByAction[action]?.(input) ?? [];

export const excessesOfPayload = (payload) =>
  excess('a payload', bytesOf(JSON.stringify(payload)), LARGEST_PAYLOAD_BYTES);
