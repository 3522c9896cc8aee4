import type { Request } from '../../model/actions.ts';
import type { Note } from '../../model/observation.ts';
import type { DeploymentRecord, OperationRecord } from '../../model/records.ts';
import type { Lookups } from '../rules/goals/situation.ts';
import type { Services } from './services.ts';

/** What an operation is to do. It can hold passwords, so it is stored sealed as a whole. */
export interface Order {
  request: Request;
  lookups: Lookups;
  findings: Note;
  /** Values to strike from whatever the platform says back. */
  secrets: string[];
  /** The record that a provision starts, if it is not a retry. */
  founding?: DeploymentRecord;
}

export function sealOrder({ sealer }: Services, order: Order): Promise<string> {
  return sealer.seal(JSON.stringify(order));
}

export async function openOrder({ sealer }: Services, operation: OperationRecord): Promise<Order> {
  return JSON.parse(await sealer.open(operation.order)) as Order;
}

export function withoutSecrets(text: string, { secrets }: Order): string {
  return secrets.filter(Boolean).reduce((rest, secret) => rest.replaceAll(secret, '(secret)'), text);
}
