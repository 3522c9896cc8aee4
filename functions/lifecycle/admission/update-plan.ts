// The lines that changed inputs add to the plan of an apply or a repair.
import type { ActionRequest } from '../../../model/actions.ts';
import type { PlannedChange } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Inputs } from '../../../model/fields.ts';
import type { Observation } from '../../../model/observation.ts';
import { NeedsConsent, Refusal } from '../../../model/problem.ts';
import { inputsPath } from '../../rules/files/desired-spec.ts';
import type { DesiredSpec } from '../../rules/files/made-from.ts';
import { within } from '../../rules/files/paths.ts';
import { inputLines } from '../../rules/files/plan.ts';
import { inputsBehind, presentInputs } from '../../rules/offerings/present.ts';
import { definitionAt } from '../offerings/read.ts';
import { secretsOf } from '../store/payload.ts';
import type { ValidatedRequest } from './validate.ts';
import type { Checked } from '../ports/adapter.ts';
import { adapterFor, type Services } from '../services.ts';

interface Risks {
  /** How it could lose data. */
  loss?: string;
  restarts: boolean;
}

export async function checkUpdate(
  services: Services,
  { record, payload: { request, lookups, order } }: ValidatedRequest,
  desiredSpec: DesiredSpec,
  seen: Observation,
  check: (part: ActionRequest) => Promise<void>,
  checked: Checked,
): Promise<PlannedChange[]> {
  const { inputs } = lookups;
  if (!inputs) return [];
  const inFile = (path: string) =>
    request.action === 'apply' ? path.replace(/^inputs/, inputsPath(request.spec)) : path;
  const asked = await risksOf(async (update) => {
    await within(() => check(update), inFile);
    return checked;
  }, inputs);
  const { loss: note, restarts } =
    record.work.queue.length > 0 ? await risksAsThingsAre(services, record, inputs, seen, asked) : asked;

  const secrets = [...(await secretsOf(services, record)), ...Object.values(checked.secrets ?? {})];
  // What an offering fixes is not for everyone to see, so the plan has the offering's own inputs.
  const offering = record.offering && (await definitionAt(services, record.offering));
  const before = offering ? presentInputs(offering, record, desiredSpec) : desiredSpec.inputs;
  const after = offering ? inputsBehind(inputs, offering, order?.inputs) : inputs;
  const isSecure = (input: string) =>
    secrets.some((secret) =>
      JSON.stringify([after[input], before[input]]).includes(JSON.stringify(secret).slice(1, -1)),
    );
  const isUnknown =
    !desiredSpec.spec &&
    request.action === 'apply' &&
    Object.keys(inputs).every((input) => !Object.hasOwn(desiredSpec.inputs, input));
  return inputLines(record.name, before, after, isSecure, {
    restarts,
    ...(isUnknown && {
      note: 'The deployment was imported, so Tenure does not know the value that this input has now.',
    }),
    ...(note && { losesData: true, note }),
  });
}

/** Whether an update could lose data is learned by asking without consent. */
async function risksOf(check: (request: ActionRequest) => Promise<Checked>, inputs: Inputs): Promise<Risks> {
  const ask = async (allowDataLoss: boolean) =>
    (await check({ action: 'update-inputs', inputs, allowDataLoss, allowRestart: true })).restarts ?? false;
  try {
    return { restarts: await ask(false) };
  } catch (error) {
    if (!(error instanceof NeedsConsent)) throw error;
    return { loss: error.risk, restarts: await ask(true) };
  }
}

/** Behind other operations an adapter judges an update only at its turn, but consent has to be asked for now. */
async function risksAsThingsAre(
  services: Services,
  record: DeploymentRecord,
  inputs: Inputs,
  seen: Observation,
  otherwise: Risks,
): Promise<Risks> {
  const preview = { seen, changes: [], isCertain: true, isBehindOthers: true };
  try {
    return await risksOf((request) => adapterFor(services, record).check(request, preview), inputs);
  } catch (error) {
    // What is ahead of it may remove any other obstacle.
    if (error instanceof Refusal) return otherwise;
    throw error;
  }
}
