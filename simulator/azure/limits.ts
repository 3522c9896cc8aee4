import { ArmError } from './refusal.ts';
import type { Cloud } from './state.ts';

const LEAST_RETRY_AFTER_SECONDS = 10;

/** Azure's token buckets: the subscription's, and Compute's for each machine. */
export class Limits {
  private readonly buckets = new Map<string, { left: number; at: number }>();

  constructor(private readonly cloud: Cloud) {}

  /** Answers with the header that says what is left. */
  charge(method: string, path: string): [name: string, value: string] {
    const { readBucket, machineLimits } = this.cloud.switches;
    const kind = method === 'GET' ? 'reads' : method === 'DELETE' ? 'deletes' : 'writes';
    const left = kind === 'reads' ? this.take(kind, readBucket, 25) : this.take(kind, 200, 10);
    if (machineLimits) this.chargeMachine(method, path);
    return [`x-ms-ratelimit-remaining-subscription-${kind}`, `${Math.floor(left)}`];
  }

  private chargeMachine(method: string, path: string): void {
    const machine = /^.*\/virtualMachines\/[^/]+/i.exec(path)?.[0].toLowerCase();
    if (!machine) return;
    const isDeletion = method === 'DELETE' || path.endsWith('/deallocate');
    const policy = method === 'GET' ? 'LowCostGet' : isDeletion ? 'DeleteVM' : 'UpdateVM';
    const [size, perMinute] = method === 'GET' ? [36, 12] : [12, 4];
    // Compute names both of a policy's buckets, the subscription's and the machine's.
    const remaining = `Microsoft.Compute/${policy}SubscriptionMaximum;1000,Microsoft.Compute/${policy}Resource;0`;
    this.take(`${policy} of ${machine}`, size, perMinute / 60, {
      'x-ms-ratelimit-remaining-resource': remaining,
    });
  }

  private take(name: string, size: number, perSecond: number, headers = {}): number {
    const { now } = this.cloud.world;
    const bucket = this.buckets.get(name) ?? { left: size, at: now };
    const left = Math.min(size, bucket.left + (perSecond * (now - bucket.at)) / 1000);
    if (left < 1) {
      const seconds = Math.max(LEAST_RETRY_AFTER_SECONDS, Math.ceil((1 - left) / perSecond));
      throw new ArmError(429, 'TooManyRequests', `The limit on ${name} was reached.`, [], {
        ...headers,
        'retry-after': `${seconds}`,
      });
    }
    this.buckets.set(name, { left: left - 1, at: now });
    return left - 1;
  }
}
