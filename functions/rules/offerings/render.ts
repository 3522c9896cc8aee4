// Turns a file that names an offering into a file that says everything.
import * as z from 'zod';
import { secondsIn } from '../../../model/duration.ts';
import type { Inputs } from '../../../model/fields.ts';
import type { Offering } from '../../../model/offering.ts';
import { type FieldError, invalidFields, Refusal } from '../../../model/problem.ts';
import { DeploymentSpec } from '../../../model/spec.ts';
import type { Estimate } from '../../../model/teams.ts';
import { formatPath, validate } from '../../../model/validate.ts';
import { INPUTS_PATH } from './inputs.ts';
import { filledIn, placeholdersIn } from './placeholders.ts';

const Figure = z.coerce.number({ error: 'Must be a number.' }).min(0).optional();
const Declared = z.object({
  size: z.object({ machines: Figure, cpus: Figure, memoryMb: Figure, diskGb: Figure }),
});

/** The offering's own part of a deployment's spec. */
export function specWith({ spec }: Offering, name: string, inputs: Inputs): DeploymentSpec {
  return validate(DeploymentSpec, { ...(filledIn(spec, inputs) as Inputs), name });
}

export function declaredSizeOf({ size }: Offering, inputs: Inputs): Estimate | undefined {
  return size && validate(Declared, { size: filledIn(size, inputs) }).size;
}

/** A file can add to what its offering says, and shorten its lease. */
export function withFile(own: DeploymentSpec, file: DeploymentSpec): DeploymentSpec {
  const errors: FieldError[] = [];
  function agree(path: string, decided?: string, asked?: string): void {
    if (asked !== undefined && asked !== decided)
      errors.push({
        path,
        message: `The offering decides this${decided ? `, as "${decided}"` : ''}. Leave it out.`,
      });
  }
  agree('endpoint', own.endpoint, file.endpoint);
  agree('placement', own.placement, file.placement);
  if (own.schedule) agree('schedule', own.schedule, file.schedule);
  for (const [key, value] of Object.entries(own.tags ?? {})) agree(`tags.${key}`, value, file.tags?.[key]);
  if (
    own.lease &&
    file.lease !== undefined &&
    (!file.lease || secondsIn(file.lease.term) > secondsIn(own.lease.term))
  )
    errors.push({ path: 'lease', message: `Must be at most the offering’s ${own.lease.term}.` });
  if (errors.length > 0) throw invalidFields(errors);

  return {
    ...own,
    team: file.team,
    tags: (own.tags ?? file.tags) && { ...file.tags, ...own.tags },
    lease: file.lease === undefined ? own.lease : file.lease && { ...own.lease, ...file.lease },
    schedule: own.schedule ?? file.schedule,
    protected: own.protected === true || file.protected,
    waitFor: own.waitFor ?? file.waitFor,
  };
}

/** Whoever asks has never seen the offering's spec, so an error in it goes to the input behind it, or to the offering. */
export function onFieldsOfFile(error: unknown, { spec, size }: Offering, file: DeploymentSpec): unknown {
  if (!(error instanceof Refusal) || !error.problem.errors) return error;
  const placeholders = placeholdersIn({ ...spec, size });
  const errors = error.problem.errors.map(({ path, message }) => {
    const { input } = placeholders.find((each) => isWithin(path, formatPath(each.path))) ?? {};
    if (input) return { path: formatPath([...INPUTS_PATH, input]), message };
    const [field = ''] = path.split(/[.[]/);
    const isTheFiles = field in file || !(field in spec);
    return isTheFiles
      ? { path, message }
      : { path: 'offering.name', message: `In the offering, ${path}: ${message}` };
  });
  return Refusal.from({ ...error.problem, detail: invalidFields(errors).message, errors });
}

export function isWithin(path: string, outer: string): boolean {
  return path === outer || path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`);
}
