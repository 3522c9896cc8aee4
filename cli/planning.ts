// Plans for files, which `plan` shows and `apply` is held to.
import pLimit from 'p-limit';
import * as z from 'zod';
import { costChangeText, sumsOfChanges } from '../client/cost.ts';
import { ApiError } from '../client/index.ts';
import type { SourceFile } from '../files/document.ts';
import type { Plan } from '../model/api.ts';
import type { Problem } from '../model/problem.ts';
import { DeploymentSpec } from '../model/spec.ts';
import { countOf } from '../model/wording.ts';
import { blaming } from './blame.ts';
import type { Session } from './session.ts';
import { paragraphs, table } from './show/format.ts';
import { planTable } from './show/plans.ts';
import type { Colors } from './terminal.ts';

export const AT_A_TIME = 4;

export type SpecFile = SourceFile<DeploymentSpec>;

export interface Planned {
  source: SpecFile;
  plan: Plan;
}

/** Whether a file says enough depends on whether its deployment exists. If it does not, that is the file's fault. */
export function about<Result>(
  source: SpecFile,
  work: (spec: DeploymentSpec) => Promise<Result>,
): Promise<Result> {
  return blaming(source, () =>
    work(source.value).catch((error: unknown) => {
      if (error instanceof ApiError && isAboutAGap(source.value, error.problem))
        source.refine(DeploymentSpec, source.value);
      throw error;
    }),
  );
}

/** Whether the service objects to a field in which the file also falls short of making a deployment. */
function isAboutAGap(spec: DeploymentSpec, { errors = [] }: Problem): boolean {
  const gaps = DeploymentSpec.safeParse(spec).error?.issues.map(({ path }) => z.core.toDotPath(path)) ?? [];
  return errors.some(({ path }) => gaps.includes(path));
}

export function planAll({ client }: Session, sources: SpecFile[], recreate?: boolean): Promise<Planned[]> {
  return pLimit(AT_A_TIME).map(sources, async (source) => ({
    source,
    plan: await about(source, (spec) => client.planApply(spec, { recreate })),
  }));
}

/** As the API has it for one deployment, and as a list for several. */
export function plansAsJson(planned: Planned[]): object {
  const [only, another] = planned;
  if (only && !another) return only.plan;
  return { items: planned.map(({ source, plan }) => ({ deployment: source.value.name, ...plan })) };
}

export function plansText(colors: Colors, planned: Planned[]): string {
  return paragraphs(changesText(colors, planned), driftText(colors, planned));
}

export function driftText(colors: Colors, planned: Planned[]): string | false {
  const rows = planned.flatMap(({ source, plan: { drift = [] } }) =>
    drift.map(({ machine, field, wanted, actual }) => [source.value.name, machine, field, wanted, actual]),
  );
  return (
    rows.length > 0 &&
    paragraphs(
      'These were changed outside Tenure, and no file has a setting for them:',
      table(colors, ['drift', 'machine', 'field', 'wanted', 'actual'], rows),
      'Settle it with: tenure drift accept NAME, or tenure drift repair NAME',
    )
  );
}

function changesText(colors: Colors, planned: Planned[]): string {
  const changing = planned.filter(({ plan }) => plan.changes.length > 0);
  const changes = changing.flatMap(({ plan }) => plan.changes);
  if (changes.length === 0) return 'Nothing would change.';
  const [restarting, losing] = [
    changes.filter(({ restarts }) => restarts),
    changes.filter(({ losesData }) => losesData),
  ];
  const warnings = [
    restarting.length > 0 && `${restarting.length} may restart a machine`,
    losing.length > 0 && `${losing.length} would lose data`,
  ];
  const summary = [
    `${countOf(changes.length, 'change')} to ${countOf(changing.length, 'deployment')}`,
    ...warnings,
  ];
  return paragraphs(
    ...changing.map(
      ({ source, plan }) =>
        `${colors.bold(source.value.name)}  ${colors.dim(`plan ${plan.planId}`)}\n${planTable(colors, plan)}`,
    ),
    `${summary.filter(Boolean).join('; ')}.`,
    ...(changing.length > 1 ? sumsOfChanges(changing.map(({ plan }) => plan)).map(costChangeText) : []),
  );
}
