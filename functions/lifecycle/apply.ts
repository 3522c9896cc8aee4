import { Refusal } from '../../model/problem.ts';
import type { DeploymentSpec } from '../../model/spec.ts';
import { digest } from '../rules/digest.ts';
import { isVacant, statusOf } from '../rules/standing.ts';
import { openOrder } from './order.ts';
import { checkIdentity, requireOperation } from './read.ts';
import type { Services } from './services.ts';

export type ApplyVerdict = { needs: 'creating' | 'nothing' } | { needs: 'waiting'; operationId: string };

/** What applying a spec comes to. It never changes or replaces a deployment that exists. */
export async function judgeApply(
  services: Services,
  spec: DeploymentSpec,
  { recreate, ifMatch }: { recreate: boolean; ifMatch?: string },
): Promise<ApplyVerdict> {
  const record = await services.store.deployments.get(spec.name);
  checkIdentity(spec.name, record, ifMatch);
  if (record?.gone === 'released' && !recreate) {
    const detail = `${record.name} was released, and may still be running. To make a new one all the same, apply with recreate.`;
    throw new Refusal('wrong-state', detail);
  }
  if (record?.destroyedByLease && !recreate) {
    const detail = `${record.name} was destroyed when its lease ran out, and a new one starts empty. To make one, apply with recreate.`;
    throw new Refusal('wrong-state', detail);
  }
  if (!record || isVacant(record)) return { needs: 'creating' };

  const { request } = await openOrder(services, await requireOperation(services, record.provisionId));
  if (digest(request) !== digest({ action: 'provision', spec })) {
    const detail = `${record.name} exists, and was made from a different spec. Apply only creates: change it with an action, or destroy it first.`;
    throw new Refusal('unsupported', detail);
  }
  const provision = record.queue.find(({ action }) => action === 'provision');
  if (provision) return { needs: 'waiting', operationId: provision.id };

  const status = statusOf(record);
  if (status === 'ready') return { needs: 'nothing' };
  const advice =
    status === 'failed' ? `Retry its last operation, or destroy it` : 'Apply again once it is destroyed';
  throw new Refusal('wrong-state', `${record.name} is ${status}. ${advice}.`);
}
