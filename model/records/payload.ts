// What an operation is to do, and what a deployment is made from. These can hold passwords, and are stored encrypted.
import * as z from 'zod';
import { ActionName, Request } from '../actions.ts';
import { DeploymentRecord } from './deployment.ts';
import { DriftLine } from '../drift.ts';
import { Inputs } from '../fields.ts';
import { AdapterData, Resource } from '../observation.ts';
import { Expectation } from './call.ts';
import { InventoryItem, KeptDisk } from './inventory.ts';
import { DeploymentFile, MachineSpec, placingFields } from '../spec.ts';
import { Estimate } from '../teams.ts';

export const Size = z.object({
  cpus: z.number().optional(),
  memoryMb: z.number().optional(),
  /** The platform's name for it, if it was asked for by one. */
  name: z.string().optional(),
  id: z.string().optional(),
});
export type Size = z.infer<typeof Size>;

const Acceptance = z.object({ lines: z.array(DriftLine), strangers: z.array(Resource) });
export type Acceptance = z.infer<typeof Acceptance>;

/** Something that a platform says it will make or grow. A machine has the name that a file would call it by. */
const Addition = Estimate.extend({ name: z.string().optional(), size: z.string().optional() });
export type Addition = z.infer<typeof Addition>;

/** What admission looked up for a request. */
const Lookups = z.object({
  /** By the name of the size. */
  sizes: z.record(z.string(), Size).optional(),
  /** How the adapter makes each machine, by the machine's name. */
  recipes: z.record(z.string(), AdapterData).optional(),
  /** The adapter's steps that each new machine needs before its first start, in order, by the machine's name. */
  setUpSteps: z.record(z.string(), z.array(z.string())).optional(),
  /** By the id that the request gave. */
  keptDisks: z.record(z.string(), KeptDisk).optional(),
  expects: Expectation.optional(),
  /** What each new machine has where its spec does not say, by the machine's name. */
  imageSizes: z.record(z.string(), Estimate).optional(),
  /** All that a template, an update or the platform's own action adds. Left out where the platform cannot tell. */
  additions: z.array(Addition).optional(),
  /** The size of the whole deployment afterwards, as its offering declares it. */
  declaredSize: Estimate.optional(),
  /** The adapter has said that the platform's own action deletes. */
  platformDeletes: z.boolean().optional(),
  /** For an apply or a repair: the machines as they should be, and the inputs that have to change for that. */
  machineSpecs: z.array(admitted(MachineSpec)).optional(),
  inputs: Inputs.optional(),
  /** The platform ids of what their plan showed that this update may delete. */
  shownAtRisk: z.array(z.string()).optional(),
  /** The platform ids of what their plan showed as deleted outside, and to be replaced. */
  shownReplaced: z.array(z.string()).optional(),
  /** For an accept-drift: what it takes, as that was at admission. */
  acceptance: Acceptance.optional(),
  /** The drift that a repair was not asked to put right. */
  linesLeft: z.array(DriftLine).optional(),
  /** What its plan allows it to do. */
  permits: z.array(z.string()).optional(),
});
export type Lookups = z.infer<typeof Lookups>;

const StoredRequest = z.looseObject({ action: ActionName }).pipe(admitted(Request));

export const OperationPayload = z.object({
  request: StoredRequest,
  lookups: Lookups,
  /** The request and an apply's machines as they were before a hook set anything. */
  asked: z.object({ request: StoredRequest, machineSpecs: Lookups.shape.machineSpecs }).optional(),
  /** Set where `request` is an offering with its inputs filled in. */
  order: z
    .object({ asked: StoredRequest, inputs: Inputs, secrets: z.record(z.string(), z.string()) })
    .optional(),
  /** What the adapter found at admission. */
  admissionData: AdapterData,
  /** Values to strike from whatever the platform says back. */
  secrets: z.array(z.string()),
  /** Values that messages show only by their label. */
  masked: z.record(z.string(), z.string()).optional(),
  /** The record that a provision or an import starts, if it is not a retry. */
  initialRecord: DeploymentRecord.optional(),
  /** What an import puts on that record, once it has won the claims. */
  importedItems: z.array(InventoryItem).optional(),
});
export type OperationPayload = z.infer<typeof OperationPayload>;

/** What a deployment is made from. */
export const StoredSpec = z.object({
  /** Its first spec. One that was imported has none. */
  spec: admitted(DeploymentFile).optional(),
  /** Its inputs or parameters, with every change that has succeeded since. */
  inputs: Inputs,
  /** What its file gave for the inputs that a hook set otherwise. A file that still says so asks for no change. */
  replacedByHooks: Inputs.optional(),
  /** What its offering was last given. */
  offeringInputs: Inputs.optional(),
  /** The machines that each operation set out to make, by its root's id. The inventory tells which of them it made. */
  attempts: z.record(z.string(), z.array(admitted(MachineSpec))),
  /** What the latest disk of each name on each machine was asked to be made with, if that was anything. */
  disks: z.array(admitted(z.object({ machine: z.string(), name: z.string(), ...placingFields }))).optional(),
});
export type StoredSpec = z.infer<typeof StoredSpec>;

/**
 * Checks only the types of `schema`. Its limits are for what people ask: they may have tightened since, and a repair
 * has its sizes from the platform, where a disk can have 10.5 GB.
 */
export function admitted<Value>(schema: z.ZodType<Value>) {
  return z.custom<Value>().superRefine((value, context) => {
    for (const issue of schema.safeParse(value).error?.issues ?? [])
      if (issue.code === 'invalid_type' && issue.expected !== 'int')
        context.addIssue({ code: 'custom', path: issue.path, message: issue.message });
  });
}
