// What a deployment wrote, by its operations and those of its modules.
import * as z from 'zod';
import { addSeconds, hasCome, HOUR, MINUTE } from '../../rules/time.ts';
import type { ArmApi } from './api.ts';
import { codesIn, ignoreDenial } from './errors.ts';
import { groupOf, typeOf, types } from './ids.ts';
import { creationTimesIn } from './made-with.ts';
import { RESOURCES_VERSION } from './versions.ts';
import { Deployment, DeploymentOperation } from './wire.ts';

/** A namesake was running, so the module never began. One that passes this on from within may have written something. */
const TurnedAway = z.object({ error: z.object({ code: z.literal('DeploymentActive') }) });

interface Span {
  from: string;
  to: string;
}

export interface Walk {
  /** What the deployment wrote or tried to. Azure calls an overwrite a Create too. */
  targets: { id: string; state?: string }[];
  isComplete: boolean;
  errors?: unknown[];
  /** When the modules ran whose records are gone. */
  gaps?: Span[];
}

/** A deployment's own writes, of which each module is one. Nothing if Azure does not show them. */
export async function writesOf(api: ArmApi, id: string) {
  const operations = await api
    .list(`${id}/operations`, RESOURCES_VERSION, DeploymentOperation)
    .catch(ignoreDenial);
  return operations?.flatMap(({ properties }) => {
    const {
      provisioningOperation,
      provisioningState: state,
      statusMessage: error,
      targetResource,
    } = properties;
    return provisioningOperation === 'Create' && targetResource
      ? [{ id: targetResource.id, state, error, span: spanOf(properties) }]
      : [];
  });
}

function spanOf({ timestamp, duration = '' }: DeploymentOperation['properties']): Span | undefined {
  const parts = /^PT(?:(\d{1,2})H)?(?:(\d{1,2})M)?(?:(\d{1,2}(?:\.\d+)?)S)?$/.exec(duration);
  if (!parts || !timestamp || Number.isNaN(Date.parse(timestamp))) return undefined;
  const [, hours = 0, minutes = 0, seconds = 0] = parts;
  const length = Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds);
  return { from: addSeconds(timestamp, -length), to: timestamp };
}

/** A module has the same name in every deployment of its template, so the next one replaces its record. */
export async function walkOperations(
  api: ArmApi,
  id: string,
  { properties: { correlationId, outputResources } }: Deployment,
): Promise<Walk> {
  const walk: Required<Walk> = { targets: [], isComplete: true, errors: [], gaps: [] };
  const deployments = new Set([id]);
  for (const deployment of deployments) {
    const writes = await writesOf(api, deployment);
    if (!writes) walk.isComplete = false;
    for (const { error, span, ...target } of writes ?? []) {
      if (codesIn(error).length > 0) walk.errors.push(error);
      if (typeOf(target.id) !== types.deployment) {
        walk.targets.push(target);
      } else if ((await api.get(target.id, Deployment))?.properties.correlationId === correlationId) {
        deployments.add(target.id);
        walk.targets.push(target);
      } else if (!TurnedAway.safeParse(error).success) {
        walk.isComplete = false;
        if (span) walk.gaps.push(span);
      }
    }
  }
  if (!outputResources) return walk;

  const walked = new Set(walk.targets.map((target) => target.id));
  const rest = outputResources.filter((made) => !walked.has(made.id));
  return { targets: [...walk.targets, ...rest], isComplete: true };
}

/** Of what was absent and foreseen, those that Azure made while a module ran whose record is gone. */
export async function madeInGaps(api: ArmApi, ids: string[], gaps: Span[]): Promise<string[]> {
  if (gaps.length === 0) return [];
  const found = ids.map(async (id) => {
    const createdAt = (await creationTimesIn(api, groupOf(id))).get(id) ?? '';
    const isWithin = ({ from, to }: Span) => hasCome(from, createdAt) && hasCome(createdAt, to);
    return !Number.isNaN(Date.parse(createdAt)) && gaps.some(isWithin) ? [id] : [];
  });
  return (await Promise.all(found)).flat();
}
