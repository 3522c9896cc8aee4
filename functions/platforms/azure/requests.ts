// What `choose` asks for, and what is remembered of a call so that it can be found and followed.
import * as z from 'zod';
import type { Size } from '../../../model/records/payload.ts';
import type { Call } from '../../../model/records/call.ts';
import type { PlannedCall } from '../../lifecycle/ports/adapter.ts';
import { digest } from '../../rules/digest.ts';
import type { Write } from './api.ts';

/** How a write shows on its resource, once Azure has taken it up. */
export const Sign = z.discriminatedUnion('is', [
  z.object({ is: z.enum(['made', 'gone']) }),
  z.object({ is: z.literal('power'), states: z.array(z.string()) }),
  z.object({ is: z.literal('size'), name: z.string() }),
  z.object({ is: z.enum(['attached', 'detached']), diskId: z.string() }),
  z.object({ is: z.literal('grown'), sizeGb: z.number() }),
  /** `before` is when the machine's last operation ended. */
  z.object({ is: z.literal('restarted'), before: z.string().optional() }),
  z.object({ is: z.literal('not-looked-for') }),
]);
export type Sign = z.infer<typeof Sign>;

interface Urgency {
  /** It is sent although another operation is running on its machine, and Azure then cancels that one. */
  displaces?: boolean;
}

export type WriteRequest = Write & Urgency & { kind: 'write'; sign: Sign };

export interface TemplateRun {
  /** The deployment's id on Azure. */
  id: string;
  template: object;
  parameters: unknown;
}

/** What a template would do, as what-if tells it. */
export const Forecast = z.object({ creates: z.array(z.string()), overwrites: z.array(z.string()) });
export type Forecast = z.infer<typeof Forecast>;

export interface DeployRequest extends TemplateRun {
  kind: 'deploy';
  forecast: Forecast;
  /** What an earlier try made. */
  owned: string[];
  borrow: string[];
  /** The machines that the spec has settings for. */
  named: { name: string; path: string }[];
}

/** These need a fresh reading of their machine to become a write. */
export type MachineRequest = Urgency & { machineId: string } & (
    | { kind: 'resize'; to: Size }
    | { kind: 'add-disk'; name: string; sizeGb: number }
    | { kind: 'snapshot'; diskId: string; place: string }
    | { kind: 'spare'; ids: string[] }
    | { kind: 'restart' }
  );

export type PlatformRequest =
  | WriteRequest
  | DeployRequest
  | MachineRequest
  | (TemplateRun & { kind: 'what-if' })
  | { kind: 'decline'; why: string };
export type Planned = PlannedCall<PlatformRequest>;

/** It is stored as a `write`, whichever request it came of. */
export const WriteKeys = z.object({ kind: z.literal('write'), id: z.string(), sign: Sign });
export type WriteKeys = z.infer<typeof WriteKeys>;

export const DeployKeys = z.object({
  id: z.string(),
  ours: z.array(z.string()),
  borrowed: z.array(z.string()),
  /** These could not be read beforehand, so nothing shows that they were absent. */
  unreadable: z.array(z.string()).optional(),
});
export type DeployKeys = z.infer<typeof DeployKeys>;

export function deallocation(id: string): WriteRequest {
  const sign: Sign = { is: 'power', states: ['deallocating', 'deallocated'] };
  return { kind: 'write', method: 'POST', id, action: 'deallocate', sign };
}

export function deletion(id: string): WriteRequest {
  return { kind: 'write', method: 'DELETE', id, sign: { is: 'gone' } };
}

/** A PUT overwrites in silence, so a new name ends in a stamp that only this change and its retries have. */
export function targetOf(
  { id, sign }: { id: string; sign: Sign },
  { rootOperationId, covers }: Call,
): string {
  return sign.is === 'made' ? `${id}-${digest(rootOperationId, covers[0]).slice(0, 12)}` : id;
}

/** The marker, in the form of a GUID. */
export function requestIdOf({ marker }: Call): string {
  return digest(marker)
    .padEnd(32, '0')
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}
