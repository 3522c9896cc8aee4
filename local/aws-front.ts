// Just enough of Step Functions, EventBridge, KMS, Lambda and SQS for the real SDK clients to talk to.
// DynamoDB is served the same way, from ./table.
import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { Hono } from 'hono';
import * as z from 'zod';
import { decrypt, encrypt } from '../functions/aws/cipher.ts';
import { parseJson } from '../functions/platforms/http.ts';
import { messageOf } from '../model/problem.ts';
import { Engine, type Execution } from './engine.ts';

export class ServiceError extends Error {
  constructor(
    readonly type: string,
    message: string,
  ) {
    super(message);
  }
}

export type Actions = Record<string, (body: unknown) => object | Promise<object>>;

const StartRequest = z.object({
  stateMachineArn: z.string(),
  name: z.string().default(() => randomUUID()),
  input: z.string().default('{}'),
});
const StopRequest = z.object({
  executionArn: z.string(),
  error: z.string().optional(),
  cause: z.string().optional(),
});

export function stepFunctionsActions(engine: Engine, onStopped: () => void): Actions {
  function executionAt(arn: string): Execution {
    const execution = engine.find(arn);
    if (execution) return execution;
    throw new ServiceError('ExecutionDoesNotExist', `Execution Does Not Exist: '${arn}'`);
  }

  return {
    StartExecution(body) {
      const { stateMachineArn, name, input } = StartRequest.parse(body);
      if (!engine.hasStateMachine(stateMachineArn)) {
        throw new ServiceError(
          'StateMachineDoesNotExist',
          `State Machine Does Not Exist: '${stateMachineArn}'`,
        );
      }
      if (!/^[^\s<>{}[\]?*"#%\\^|~`$&,;:/]{1,80}$/.test(name))
        throw new ServiceError('InvalidName', `Invalid Name: '${name}'`);
      if (parseJson(input) === undefined)
        throw new ServiceError('InvalidExecutionInput', 'The input is not valid JSON.');

      const earlier = engine.find(Engine.executionArn(stateMachineArn, name));
      if (earlier && (earlier.status !== 'RUNNING' || earlier.input !== input)) {
        throw new ServiceError(
          'ExecutionAlreadyExists',
          `Execution Already Exists: '${earlier.executionArn}'`,
        );
      }
      const { executionArn, startDate } = earlier ?? engine.start(stateMachineArn, name, input);
      return { executionArn, startDate };
    },

    DescribeExecution: (body) => executionAt(StopRequest.parse(body).executionArn),

    StopExecution(body) {
      const { executionArn, ...reason } = StopRequest.parse(body);
      const execution = executionAt(executionArn);
      engine.stop(execution, reason);
      onStopped();
      return { stopDate: execution.stopDate };
    },
  };
}

export function eventBridgeActions(onEvent: (event: unknown) => void): Actions {
  return {
    PutEvents(body) {
      const { Entries } = z
        .object({
          Entries: z
            .array(z.object({ Detail: z.string() }))
            .min(1)
            .max(10),
        })
        .parse(body);
      for (const { Detail } of Entries) onEvent(JSON.parse(Detail));
      return { FailedEntryCount: 0, Entries: Entries.map(() => ({ EventId: randomUUID() })) };
    },
  };
}

export function kmsActions(key: Buffer): Actions {
  return {
    GenerateDataKey() {
      const dataKey = randomBytes(32);
      return {
        Plaintext: dataKey.toString('base64'),
        CiphertextBlob: encrypt(key, dataKey).toString('base64'),
      };
    },
    Decrypt(body) {
      const { CiphertextBlob } = z.object({ CiphertextBlob: z.string() }).parse(body);
      try {
        return { Plaintext: decrypt(key, Buffer.from(CiphertextBlob, 'base64')).toString('base64') };
      } catch {
        throw new ServiceError('InvalidCiphertextException', 'This was encrypted with another key file.');
      }
    },
  };
}

export function lambdaActions(invokeLater: (name: string, event: unknown) => void): Actions {
  return {
    Invoke(body) {
      const { name, event } = z.object({ name: z.string(), event: z.unknown() }).parse(body);
      invokeLater(name, event);
      return {};
    },
  };
}

export function sqsActions(onMessage: (text: string) => void): Actions {
  return {
    SendMessage(body) {
      const { MessageBody } = z.object({ MessageBody: z.string() }).parse(body);
      onMessage(MessageBody);
      return {
        MessageId: randomUUID(),
        MD5OfMessageBody: createHash('md5').update(MessageBody).digest('hex'),
      };
    },
  };
}

/** Serves AWS's JSON protocol. Signatures are not checked: each service's address holds a secret instead. */
export function awsFront(servicesBySecret: Map<string, Actions>): Hono {
  const headers = { 'content-type': 'application/x-amz-json-1.0' };
  const app = new Hono({ strict: false });
  app.post('/:secret', async (c) => {
    const actions = servicesBySecret.get(c.req.param('secret')) ?? {};
    const name = c.req.header('x-amz-target')?.split('.').at(-1) ?? '';
    try {
      const action = Object.hasOwn(actions, name) ? actions[name] : undefined;
      if (!action)
        throw new ServiceError('UnknownOperationException', `tenure local does not serve ${name} here.`);
      return c.body(JSON.stringify(await action(parseJson(await c.req.text()))), 200, headers);
    } catch (error) {
      const isRefused = error instanceof ServiceError || error instanceof z.ZodError;
      const type =
        error instanceof ServiceError ? error.type : isRefused ? 'ValidationException' : 'InternalFailure';
      return c.body(
        JSON.stringify({ __type: type, message: messageOf(error) }),
        isRefused ? 400 : 500,
        headers,
      );
    }
  });
  // Lambda alone has a REST protocol.
  app.post('/:secret/2015-03-31/functions/:name/invocations', async (c) => {
    const invoke = servicesBySecret.get(c.req.param('secret'))?.Invoke;
    await invoke?.({ name: c.req.param('name'), event: parseJson(await c.req.text()) });
    return c.body(null, invoke ? 202 : 404);
  });
  return app;
}
