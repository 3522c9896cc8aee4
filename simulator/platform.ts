import * as z from 'zod';

export interface InventoryItem {
  kind: 'deployment' | 'machine' | 'disk' | 'other';
  id: string;
  name: string;
  power?: string;
  cpus?: number;
  memoryMb?: number;
  sizeGb?: number;
  attachedTo?: string;
  /** What its template calls a machine. */
  component?: string;
  /** A failed change holds it, and it takes no other. */
  isParked?: boolean;
  /** The platform answers with a size that the machine does not run on. */
  showsAnotherSize?: boolean;
  tags?: Record<string, string>;
  policies?: string[];
  /** What a machine's operating system was told at its first start. */
  guest?: object;
  snapshots?: { name?: string; takenAt: number }[];
}

const id = z.string();

/** Something that someone else does, at once. */
export const OutsideAct = z.discriminatedUnion('do', [
  z.strictObject({ id, do: z.enum(['power-on', 'power-off', 'delete']) }),
  z.strictObject({ id, do: z.literal('resize'), cpus: z.int().min(1) }),
  z.strictObject({ id, do: z.literal('tag'), key: z.string(), value: z.string() }),
  z.strictObject({ id, do: z.literal('attach-disk'), name: z.string(), sizeGb: z.int().min(1) }),
  /** The disk is part of its machine. */
  z.strictObject({ id, do: z.literal('add-disk'), name: z.string(), sizeGb: z.int().min(1) }),
  /** `id` is the deployment, or a machine in it. */
  z.strictObject({ id, do: z.literal('add-machine'), name: z.string() }),
  z.strictObject({ id, do: z.literal('rename'), name: z.string() }),
  /** It gets another owner. */
  z.strictObject({ id, do: z.literal('give-away') }),
  /** A machine gets another address, and comes last where the platform lists machines by age. */
  z.strictObject({ id, do: z.literal('re-register'), address: z.ipv4() }),
  /** Someone else's task holds it for that long. */
  z.strictObject({ id, do: z.literal('busy'), ms: z.int().min(0) }),
  /** `id` is the request that waits for approval. */
  z.strictObject({ id, do: z.enum(['approve', 'reject']) }),
]);
export type OutsideAct = z.infer<typeof OutsideAct>;

/** What each simulated platform gives the server and the control routes. */
export interface Platform {
  name: string;
  /** Its entry in the configuration, apart from the address and the credentials. */
  endpoint: Record<string, string>;
  /** Further settings that hold its address. Left out, they would default to the real platform's. */
  moreAddresses?: string[];
  credentials: Record<string, string>;
  answer(request: Request): Response | Promise<Response>;
  inventory(): InventoryItem[];
  /** The ids of the requests that wait for an approver. */
  awaitingApproval?(): string[];
  /** False if it has nothing with that id to which that can be done. */
  outside(act: OutsideAct): boolean;
}

export function moveToEnd<Value>(map: Map<string, Value>, value: Value): void {
  const [key] = [...map].find(([, other]) => other === value) ?? [];
  if (key !== undefined && map.delete(key)) map.set(key, value);
}
