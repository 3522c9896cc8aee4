import { mockClient } from 'aws-sdk-client-mock';
import { afterTest } from './cleanup.ts';

/** An error as the SDK throws it for a service's refusal. */
export const awsError = (name) => Object.assign(new Error(`AWS answered ${name}.`), { name });

/** A client that sends nothing, and the mock that answers for it. */
export function mocked(Client) {
  const client = new Client({});
  const mock = mockClient(client);
  afterTest(() => mock.restore());
  return { client, mock };
}

export const inputsOf = (mock, Command) => mock.commandCalls(Command).map(({ args }) => args[0].input);

/**
 * Comes between a real client's retries and the wire, where a mock of `send` cannot reach.
 * `meddle` gets the command's name, its input, and a function that sends it.
 */
export function onTheWire(client, meddle) {
  client.middlewareStack.add(
    (next, { commandName }) =>
      (request) =>
        meddle(commandName, request.input, () => next(request)),
    { step: 'deserialize', priority: 'high' },
  );
}

export const connectionReset = () => Object.assign(new Error('socket hang up'), { code: 'ECONNRESET' });
