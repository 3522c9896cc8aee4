import * as z from 'zod';
import { DriftLineName } from './drift.ts';
import { Term } from './duration.ts';
import { DiskSizeGb, Flag, Inputs, Label, Moment, MOST_MACHINES, Name, Text } from './fields.ts';
import { ImportSpec } from './import.ts';
import {
  checkBuildable,
  checkOneSize,
  DeploymentFile,
  MachineSpecs,
  placingFields,
  sizeFields,
} from './spec.ts';

function action<const Action extends string, Shape extends z.ZodRawShape>(name: Action, shape: Shape) {
  return z.strictObject({
    action: z.literal(name),
    ...shape,
    reason: z.string().max(1000).optional(),
    after: Text.optional(),
    /** The plan that was confirmed. No data is lost that it did not show. */
    planId: Text.optional(),
  });
}

/** Names, components or platform ids. An empty list is refused, since it could be taken for "all". */
const MachineNames = z.array(Text).min(1).max(MOST_MACHINES);
const machines = MachineNames.optional();
const allMachines = Flag.optional();
const allowRestart = Flag.optional();
const holdUntil = Moment.optional();
/** An empty list is refused here too. */
const lines = z.array(DriftLineName).min(1).max(2000).optional();

function checkOneChoice(request: { machines?: string[]; allMachines?: boolean }, context: z.RefinementCtx) {
  if (request.machines && request.allMachines)
    context.addIssue({
      code: 'custom',
      path: ['allMachines'],
      message: 'Give either machines or allMachines.',
    });
}

/** `now` skips the undo window. */
const DestroyRequest = action('destroy', { keepDisks: Flag.optional(), now: Flag.optional() });

export const ActionRequest = z.discriminatedUnion('action', [
  action('power-on', { machines, holdUntil }),
  action('power-off', { machines, hard: Flag.optional(), holdUntil }),
  action('reboot', { machines }),
  action('reset', { machines }),
  action('suspend', { machines, holdUntil }),
  action('resize', { machines, ...sizeFields, allowRestart, allowDataLoss: Flag.optional() })
    .superRefine(checkOneSize)
    .refine(({ cpus, memoryMb, size }) => cpus ?? memoryMb ?? size, {
      path: ['cpus'],
      error: 'Give the CPUs, the memory or a named size.',
    }),
  action('add-disk', { machines, name: Name, sizeGb: DiskSizeGb, keep: Flag.optional(), ...placingFields }),
  action('grow-disk', { machines, disk: Text, sizeGb: DiskSizeGb, allowRestart }),
  action('detach-disk', { machines, disk: Text }),
  action('attach-disk', { machines, disk: Text, name: Name.optional() }),
  action('remove-disk', { machines, disk: Text }),
  action('snapshot', {
    machines,
    allMachines,
    name: Label.pipe(Text).default('snapshot'),
    replace: Flag.optional(),
    expiresIn: Term.optional(),
  }).superRefine(checkOneChoice),
  action('revert-snapshot', { machines, allMachines, name: Label.optional() }).superRefine(checkOneChoice),
  action('delete-snapshot', {
    machines,
    allMachines,
    name: Label.optional(),
    /** Platform ids of snapshots, on whichever machines they are. */
    ids: z.array(z.string().min(1).max(1024)).min(1).max(MOST_MACHINES).optional(),
  })
    .superRefine(checkOneChoice)
    .refine(({ ids, name, machines, allMachines }) => !ids || !(name ?? machines ?? allMachines), {
      path: ['ids'],
      error: 'An id says which snapshot of which machine. Leave out name, machines and allMachines.',
    }),
  action('add-machines', { machines: MachineSpecs.min(1) }).superRefine((request, context) =>
    checkBuildable(request.machines, context),
  ),
  action('remove-machines', { machines: MachineNames, keepDisks: Flag.optional() }),
  action('update-inputs', { inputs: Inputs, allowRestart, allowDataLoss: Flag.optional() }),
  action('run', { machines, name: Text, inputs: Inputs.optional() }),
  action('extend-lease', {
    by: Term.optional(),
    until: Moment.optional(),
    /** It then has at least this long left, however often this is asked. */
    term: Term.optional(),
  })
    .refine(({ by, until, term }) => [by, until, term].filter(Boolean).length === 1, {
      path: ['by'],
      error: 'Give one of these: how much longer, until when, or a term.',
    })
    .refine(({ after }) => !after, { path: ['after'], error: 'An extension takes effect at once.' }),
  action('renew-lease', {}),
  action('refresh', {}),
  action('run-hooks', {}),
  action('accept-drift', { lines, adopt: z.array(Text).min(1).max(1000).optional() }),
  action('repair-drift', { lines, allowRestart, allowDataLoss: Flag.optional() }),
  DestroyRequest,
  action('restore', {}).refine(({ after }) => !after, {
    path: ['after'],
    error: 'A restore takes effect at once.',
  }),
  action('release', {}),
]);
export type ActionRequest = z.infer<typeof ActionRequest>;

const ProvisionRequest = z.object({ action: z.literal('provision'), spec: DeploymentFile });

/** Brings a deployment that exists to what its file says. */
const ApplyRequest = z.object({
  action: z.literal('apply'),
  spec: DeploymentFile,
  allowRestart: z.boolean(),
  allowDataLoss: z.boolean(),
  /** The plan that was shown. Nothing beyond it is done. */
  planId: z.string().optional(),
});
export type ApplyRequest = z.infer<typeof ApplyRequest>;

const ImportRequest = ImportSpec.extend({ action: z.literal('import') });
export type ImportRequest = z.infer<typeof ImportRequest>;

/** What a destroy becomes where there is an undo window. */
const RecycleRequest = DestroyRequest.extend({ action: z.literal('recycle'), window: z.string() });

/** Anything that an operation can be asked to do. */
export const Request = z.discriminatedUnion('action', [
  ProvisionRequest,
  ApplyRequest,
  ImportRequest,
  RecycleRequest,
  ...ActionRequest.options,
]);
export type Request = z.infer<typeof Request>;
export type ActionName = Request['action'];
export type RequestTo<Action extends ActionName> = Extract<Request, { action: Action }>;

export const ActionName = z.enum(Request.options.map((option) => option.shape.action.value));

/** An administrator's word on a call whose outcome Tenure could not learn. */
export const Resolution = z.strictObject({
  outcome: z.enum(['made', 'not-made']),
  platformId: Text.optional(),
  /** Which call, when the operation left several. */
  call: Text.optional(),
  reason: z.string().max(1000).optional(),
});
export type Resolution = z.infer<typeof Resolution>;
