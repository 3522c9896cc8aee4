import * as z from 'zod';
import { azureSwitches } from './azure/switches.ts';
import { vcdSwitches } from './vcd/switches.ts';
import { vra7Switches } from './vra7/switches.ts';
import { vra8Switches } from './vra8/switches.ts';

const times = z.int().min(1).default(1);

/** Spoils the next requests that match. `path` is matched as a substring. */
const Fault = z.strictObject({
  platform: z.string().optional(),
  method: z.string().optional(),
  path: z.string().default(''),
  times,
  do: z.enum(['lose-request', 'lose-reply', 'hold-reply', 'status', 'status-after', 'garbage']),
  status: z.int().min(200).max(599).default(503),
  retryAfter: z.int().optional(),
});
export type Fault = z.infer<typeof Fault>;

/** Spoils the next tasks whose kind, as the journal has it, contains `kind`. */
const TaskFault = z.strictObject({
  kind: z.string().default(''),
  times,
  do: z.enum(['fail', 'no-effect', 'slow']),
  message: z.string().default('The task failed.'),
  ms: z.int().min(0).default(3_600_000),
});
export type TaskFault = z.infer<typeof TaskFault>;

export const Settings = z.strictObject({
  /** How long one task takes for one machine or disk. */
  taskMs: z.number().min(0).default(1000),
  /** 0.25 makes each task take up to 25% more or less. */
  spread: z.number().min(0).max(1).default(0),
  faults: z.array(Fault).default([]),
  taskFaults: z.array(TaskFault).default([]),
  vra8: vra8Switches.prefault({}),
  vra7: vra7Switches.prefault({}),
  vcd: vcdSwitches.prefault({}),
  azure: azureSwitches.prefault({}),
});
export type Settings = z.infer<typeof Settings>;

/** Lists are replaced. A platform's switches are merged, so that one can be set alone. */
export function withChanges(settings: Settings, changes: Record<string, unknown>): Settings {
  const isGroup = (value: unknown): value is object =>
    typeof value === 'object' && value !== null && !Array.isArray(value);
  const merged = Object.entries(changes).map(([name, value]) => {
    const current: unknown = settings[name as keyof Settings];
    return [name, isGroup(current) && isGroup(value) ? { ...current, ...value } : value];
  });
  return Settings.parse({ ...settings, ...Object.fromEntries(merged) });
}

/** Uses up one turn of the first fault that matches. */
export function takeFault<Kind extends { times: number }>(
  faults: Kind[],
  matches: (fault: Kind) => boolean,
): Kind | undefined {
  const fault = faults.find(matches);
  if (fault && --fault.times === 0) faults.splice(faults.indexOf(fault), 1);
  return fault;
}
