// What a hook sets stays within the offering.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { HookAnswer } from '../../../model/hooks.ts';
import type { OperationPayload } from '../../../model/records/payload.ts';
import type { Estimate } from '../../../model/teams.ts';
import { sameName } from '../../rules/goals/context.ts';
import { type Bounds, inputsAfter, pastLimits } from '../../rules/offerings/limits.ts';
import { presentInputs } from '../../rules/offerings/present.ts';
import { declaredSizeOf, specWith } from '../../rules/offerings/render.ts';
import type { Services } from '../services.ts';
import { desiredSpecOf } from '../store/desired-spec.ts';
import { definitionAt } from './read.ts';

interface Held {
  declaredSize?: Estimate;
  /** It sets an input that the offering leaves alone, such as an address. That must not make the deployment larger. */
  setsOtherInputs?: boolean;
}

export async function holdAnswerToOffering(
  services: Services,
  record: DeploymentRecord,
  { order, lookups }: OperationPayload,
  answer: HookAnswer,
): Promise<Held> {
  if (!record.offering) return {};
  const offering = await definitionAt(services, record.offering);
  const inputs = order?.inputs ?? presentInputs(offering, record, await desiredSpecOf(services, record));
  const bounds: Bounds = { record, offering, inputs, lookups };
  const { tags = {}, machines = [] } = specWith(offering, record.name, inputs);

  for (const [key, value] of Object.entries(tags))
    if ((answer.tags?.[key] ?? value) !== value)
      throw pastLimits(bounds, `tags.${key}`, 'The offering fixes this value.');
  answer.machines?.forEach(({ name, networks = [] }, index) => {
    // An offering that names no network leaves that to a hook.
    const own = machines.find((machine) => sameName(machine.name, name))?.networks;
    const other = own && networks.find((network) => !own.some((each) => each.name === network.name));
    if (other)
      throw pastLimits(
        bounds,
        `machines[${index}].networks`,
        `The offering does not put ${name} on ${other.name}.`,
      );
  });
  if (!answer.inputs) return {};

  const others: string[] = [];
  const after = inputsAfter(answer.inputs, bounds, (path) => others.push(path));
  return { declaredSize: declaredSizeOf(offering, after), setsOtherInputs: others.length > 0 };
}
