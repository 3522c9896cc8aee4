// A provision or an apply whose file names an offering.
import type { Request, RequestTo } from '../../../model/actions.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Inputs } from '../../../model/fields.ts';
import type { Offering } from '../../../model/offering.ts';
import { Refusal } from '../../../model/problem.ts';
import type { DeploymentSpec } from '../../../model/spec.ts';
import type { Estimate } from '../../../model/teams.ts';
import { sameName } from '../../rules/goals/context.ts';
import { inputsFor } from '../../rules/offerings/inputs.ts';
import { presentInputs } from '../../rules/offerings/present.ts';
import { declaredSizeOf, onFieldsOfFile, specWith, withFile } from '../../rules/offerings/render.ts';
import { checkRole } from '../../rules/teams/rights.ts';
import type { OperationRequest } from '../admission/validate.ts';
import { requireDeployment } from '../queries/read.ts';
import type { Services } from '../services.ts';
import { desiredSpecOf } from '../store/desired-spec.ts';
import { checkIsPublishedTo, chooseTeam } from '../teams/membership.ts';
import { definitionAt, requireOffering, type Version } from './read.ts';

export interface Order {
  /** With the offering filled in. */
  request: Request;
  asked: RequestTo<'provision' | 'apply'>;
  version: Version;
  offering: Offering;
  inputs: Inputs;
  secrets: Record<string, string>;
  declaredSize?: Estimate;
}

/** A new deployment gets the latest version. One that exists keeps its own, and the inputs that the file leaves out. */
export async function orderIn(
  services: Services,
  { request: asked, deployment, ifMatch, retryOf }: OperationRequest,
): Promise<Order | undefined> {
  if (!('spec' in asked) || !asked.spec.offering) return undefined;
  const { name, inputs: given } = asked.spec.offering;
  const record =
    asked.action === 'apply' || retryOf ? await requireDeployment(services, deployment, ifMatch) : undefined;
  if (record) checkRole(services.rights, 'operator', record.team);
  const version = record ? versionOf(record, name) : await latestFor(services, name, asked.spec);
  const offering = await definitionAt(services, version);
  const present = record?.whole ? presentInputs(offering, record, await desiredSpecOf(services, record)) : {};
  const { inputs, secrets } = inputsFor(offering, { ...present, ...given });

  const { own, declaredSize } = rendered(offering, asked.spec, inputs);
  return {
    request: { ...asked, spec: withFile(own, asked.spec) },
    asked,
    version,
    offering,
    inputs,
    secrets,
    declaredSize,
  };
}

function rendered(offering: Offering, file: DeploymentSpec, inputs: Inputs) {
  try {
    return { own: specWith(offering, file.name, inputs), declaredSize: declaredSizeOf(offering, inputs) };
  } catch (error) {
    throw onFieldsOfFile(error, offering, file);
  }
}

async function latestFor(services: Services, asked: string, file: DeploymentSpec): Promise<Version> {
  const team = chooseTeam(services, file.team);
  const latest = await requireOffering(services, asked, 'offering.name');
  checkIsPublishedTo(team, latest);
  const { name, version, parts } = latest;
  return { name, version, parts };
}

function versionOf({ name, offering }: DeploymentRecord, asked: string): Version {
  if (offering && sameName(offering.name, asked)) return offering;
  const message = `${name} was made from ${offering ? `the offering ${offering.name}` : 'no offering'}, and that cannot change. Give the file another name, or destroy ${name} first.`;
  throw new Refusal('unsupported', `offering.name: ${message}`, {
    errors: [{ path: 'offering.name', message }],
  });
}
