// What a hook sets goes through the checks that the request itself went through.
import * as z from 'zod';
import type { HookCall } from '../../../model/records/hooks.ts';
import type { HookAnswer } from '../../../model/hooks.ts';
import type { OperationPayload } from '../../../model/records/payload.ts';
import { Refusal } from '../../../model/problem.ts';
import { DeploymentSpec, MachineSpecs } from '../../../model/spec.ts';
import { teamOf } from '../../../model/config.ts';
import { validate } from '../../../model/validate.ts';
import { digest } from '../../rules/digest.ts';
import { sameName } from '../../rules/goals/context.ts';
import { describeSettings, machinesIn, withAnswerNoted, withSettings } from '../../rules/hooks/settings.ts';
import { revised } from '../../rules/revise.ts';
import { sizingOf, whyUnsized } from '../../rules/teams/sizing.ts';
import { measures, units } from '../../rules/teams/usage.ts';
import { holdAnswerToOffering } from '../offerings/hooks.ts';
import { checkWithPlatform } from '../admission/platform-check.ts';
import type { ValidatedRequest } from '../admission/validate.ts';
import type { StepContext } from '../step/context.ts';
import { encryptPayload, encryptSecrets } from '../store/payload.ts';
import { reserveFor } from '../teams/checks.ts';

/** Answers with what was set, in words. It changes nothing if it refuses. */
export async function takeSettings(
  context: StepContext,
  call: HookCall,
  answer: HookAnswer,
): Promise<string[]> {
  const { services, operation, payload } = context;
  const record = withAnswerNoted(context.record, answer, call.machines ?? [], machinesIn(payload));
  const amended = withSettings(payload, record, answer.inputs);
  const { declaredSize, setsOtherInputs } = await holdAnswerToOffering(services, record, payload, answer);
  if (declaredSize) amended.lookups = { ...amended.lookups, declaredSize };
  const hasChanged = digest(amended.request, amended.lookups) !== digest(payload.request, payload.lookups);
  if (!hasChanged) {
    context.record = record;
    return describeSettings(answer);
  }

  const mustNotGrow = operation.lapsesAt
    ? 'That is more than was approved.'
    : setsOtherInputs
      ? 'The offering has no input for that.'
      : undefined;
  const checked = await checkAgain(context, amended, call.machines ?? [], mustNotGrow);
  const encrypted = await encryptPayload(services, operation.id, checked);
  // A twin of this step that comes late must not undo what the next hook has set.
  await services.store.operations.update(operation.id, (latest) =>
    latest.amendments === operation.amendments
      ? { ...latest, payload: encrypted, amendments: (latest.amendments ?? 0) + 1 }
      : latest,
  );
  const secrets =
    checked.secrets.length > 0
      ? await encryptSecrets(services, record, checked.secrets)
      : record.desired.secrets;
  context.record = revised(record, { desired: { secrets } });
  return describeSettings(answer);
}

async function checkAgain(
  context: StepContext,
  amended: OperationPayload,
  toMake: string[],
  mustNotGrow?: string,
): Promise<OperationPayload> {
  const { services, operation, payload: before } = context;
  const { request } = amended;
  if (request.action === 'provision') validate(DeploymentSpec, request.spec);
  else validate(z.object({ machines: MachineSpecs }), { machines: machinesIn(amended) });

  // Nothing is ahead of it any more. Of an apply, only the making of machines has changed.
  const record = revised(context.record, { work: { queue: [] } });
  const machines = machinesIn(amended).filter(({ name }) => toMake.some((other) => sameName(other, name)));
  const isPart = request.action !== 'provision' && request.action !== 'add-machines';
  const part: OperationPayload = {
    ...amended,
    initialRecord: undefined,
    ...(isPart && { request: { action: 'add-machines', machines } }),
  };
  const validated: ValidatedRequest = {
    record,
    payload: part,
    rootOperationId: operation.rootOperationId,
    deletes: false,
  };
  await checkWithPlatform(services, validated, 'api');
  if (!isPart) await checkGrowth(context, validated, mustNotGrow);

  const { lookups, admissionData, secrets, masked } = validated.payload;
  const merged = <Value>(earlier?: Record<string, Value>, later?: Record<string, Value>) => ({
    ...earlier,
    ...later,
  });
  return {
    ...amended,
    secrets,
    masked: merged(before.masked, masked),
    admissionData: merged(before.admissionData, admissionData),
    lookups: isPart
      ? {
          ...amended.lookups,
          recipes: merged(before.lookups.recipes, lookups.recipes),
          setUpSteps: merged(before.lookups.setUpSteps, lookups.setUpSteps),
        }
      : lookups,
  };
}

/** `mustNotGrow` is why it may be no larger than it was, even if the quota has room. */
async function checkGrowth(
  { services, operation, payload }: StepContext,
  validated: ValidatedRequest,
  mustNotGrow?: string,
): Promise<void> {
  const { record } = validated;
  const [was, is] = [sizingOf({ record, payload }), sizingOf({ record, payload: validated.payload })];
  const hidden = is.unknown.filter((figure) => !was.unknown.includes(figure));
  const larger = measures.find((figure) => is.adds[figure] > was.adds[figure] || hidden.includes(figure));
  if (!larger) return;
  const why =
    mustNotGrow ?? whyUnsized(record, teamOf(services.config, record.team).quota, { ...is, unknown: hidden });
  if (why)
    throw new Refusal(
      'plan-changed',
      `The deployment could have more ${units[larger]} than was planned. ${why} Nothing was made.`,
    );
  await reserveFor(services, operation.id, validated);
}
