// Tenure's functions in this process, each with clients of its own, as on Lambda.
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { EventBridgeClient } from '@aws-sdk/client-eventbridge';
import { KMSClient } from '@aws-sdk/client-kms';
import { LambdaClient } from '@aws-sdk/client-lambda';
import { SFNClient } from '@aws-sdk/client-sfn';
import { SQSClient } from '@aws-sdk/client-sqs';
import type { Context } from 'aws-lambda';
import { apiHandler } from '../functions/handlers/api/handler.ts';
import { notifyHandler } from '../functions/handlers/notify.ts';
import { admitHandler, refreshHandler, stepHandler, tickHandler } from '../functions/handlers/tasks.ts';
import { type AwsClients, type Host, wire } from '../functions/handlers/wiring.ts';

export type LocalClients = AwsClients & { sqs: SQSClient };
export type LocalHost = Host & { aws: LocalClients };

const handlers = {
  api: (host: Host) => apiHandler(wire(host)),
  admit: (host: Host) => admitHandler(wire(host)),
  step: (host: Host) => stepHandler(wire(host)),
  tick: (host: Host) => tickHandler(wire(host)),
  refresh: (host: Host) => refreshHandler(wire(host)),
  notify: (host: LocalHost) => notifyHandler(host, { sqs: host.aws.sqs }),
};
export type FunctionName = keyof typeof handlers;

export type ServiceAddresses = Record<keyof LocalClients, string>;

export const REGION = 'us-east-1';

/** Everything is given, so that the SDK never looks for a profile or at a metadata address. */
export function localClients(addresses: ServiceAddresses): LocalClients {
  const at = (endpoint: string) => ({
    endpoint,
    region: REGION,
    credentials: { accessKeyId: 'local', secretAccessKey: 'local' },
    defaultsMode: 'standard' as const,
    useFipsEndpoint: false,
    useDualstackEndpoint: false,
  });
  return {
    dynamoDb: new DynamoDBClient(at(addresses.dynamoDb)),
    stepFunctions: new SFNClient(at(addresses.stepFunctions)),
    eventBridge: new EventBridgeClient(at(addresses.eventBridge)),
    kms: new KMSClient(at(addresses.kms)),
    lambda: new LambdaClient(at(addresses.lambda)),
    sqs: new SQSClient(at(addresses.sqs)),
  };
}

export class LocalFunctions {
  readonly usage = { invocations: 0, handlerMs: 0, itemsRead: 0, itemsWritten: 0 };
  private readonly loaded = new Map<FunctionName, (event: never, context: Context) => Promise<unknown>>();
  private readonly clients: LocalClients[] = [];
  private readonly inBackground = new Set<Promise<unknown>>();

  constructor(private readonly hostFor: (name: FunctionName) => LocalHost) {}

  async invoke(name: FunctionName, event: unknown): Promise<unknown> {
    const handler = this.loaded.get(name) ?? this.load(name);
    const startedAt = performance.now();
    try {
      return await handler(event as never, { functionName: name } as Context);
    } finally {
      this.usage.invocations++;
      this.usage.handlerMs += Math.ceil(performance.now() - startedAt);
    }
  }

  /** An asynchronous invocation. The function has logged whatever it fails with. */
  invokeLater(name: FunctionName, event: unknown): void {
    const invocation = this.invoke(name, event)
      .catch(() => undefined)
      .finally(() => this.inBackground.delete(invocation));
    this.inBackground.add(invocation);
  }

  async backgroundDone(): Promise<void> {
    while (this.inBackground.size > 0) await Promise.all(this.inBackground);
  }

  close(): void {
    for (const clients of this.clients)
      for (const client of Object.values<LocalClients[keyof LocalClients]>({ ...clients })) client.destroy();
  }

  private load(name: FunctionName) {
    const host = this.hostFor(name);
    this.clients.push(host.aws);
    host.aws.dynamoDb.middlewareStack.add((next, { commandName = '' }) => async (request) => {
      const isWrite = /^(Put|Delete)/.test(commandName);
      if (isWrite) this.usage.itemsWritten++;
      const result = await next(request);
      // A read that finds nothing is charged as one.
      if (!isWrite) this.usage.itemsRead += Math.max(1, (result.output as { Count?: number }).Count ?? 1);
      return result;
    });
    const handler = handlers[name](host);
    this.loaded.set(name, handler);
    return handler;
  }
}
