// What can be refused at admission.
import * as z from 'zod';
import type { Request } from '../../../model/actions.ts';
import type { CatalogEntry } from '../../../model/api.ts';
import type { Size } from '../../../model/records/payload.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import type { DeploymentSpec } from '../../../model/spec.ts';
import { type Checked, type Preview, type Subject, TryLater } from '../../lifecycle/ports/adapter.ts';
import { ofKind } from '../../rules/goals/change.ts';
import { parseJson } from '../http.ts';
import type { ArmApi } from './api.ts';
import { deploymentIdOf } from './deploy.ts';
import { ignoreDenial } from './errors.ts';
import { groupOf } from './ids.ts';
import { checkDisksOf, checkLimits } from './limits.ts';
import type { TemplateRun } from './requests.ts';
import { checkOverwrites, existingAmong, ownedIn } from './ownership.ts';
import { typeParameters } from './parameters.ts';
import { describeSize, named, sizeCalled, sizeFor, whyWithheld } from './sizes.ts';
import { sizesIn, type VmSize } from './skus.ts';
import { checkHasNoLinks } from './template.ts';
import { propertiesOf } from './what-if.ts';
import { AnyResource, Id } from './wire.ts';
import { additionsOf } from './additions.ts';

const Validated = z.object({ properties: z.object({ validatedResources: z.array(z.object({ id: Id })) }) });

export async function checkRequest(
  api: ArmApi,
  subject: Subject,
  request: Request,
  preview: Preview | undefined,
): Promise<Checked> {
  if (request.action === 'provision') return checkSpec(api, subject, request.spec, preview);
  const checked = request.action === 'resize' ? await checkSize(api, subject, request.size, preview) : {};
  if (preview) await checkLimits(api, request, preview);
  return checked;
}

async function checkSize(
  api: ArmApi,
  subject: Subject,
  name: string | undefined,
  preview: Preview | undefined,
): Promise<Checked> {
  const sizes = await sizesOnOffer(api, subject);
  if (name) return { sizes: { [name]: asSize(sizeCalled(name, sizes, 'size')) } };
  for (const { machine, to } of ofKind(preview?.changes ?? [], 'resize'))
    if (machine.size) sizeFor(to, machine.size, sizes);
  return {};
}

async function checkSpec(
  api: ArmApi,
  subject: Subject,
  { template, machines = [] }: DeploymentSpec,
  preview: Preview | undefined,
): Promise<Checked> {
  if (!template) throw new Refusal('unsupported', 'Azure builds from an ARM template. Give one as template.');
  checkHasNoLinks(template.content);
  const { parameters, secrets, masked } = typeParameters(template);
  const id = deploymentIdOf(api, subject);
  const run = { id, template: template.content, parameters };

  try {
    const declared = await validate(api, run, Object.values(secrets));
    const existing = await existingAmong(api, groupOf(id), declared);
    if (preview) checkOverwrites(existing, ownedIn(preview.seen, subject), template.borrow ?? []);
  } catch (error) {
    // The operation can wait for its turn, and its what-if makes the same checks.
    if (!(error instanceof TryLater && error.why === 'busy')) throw error;
  }

  const offered = machines.some(({ size, cpus, memoryMb }) => size ?? (cpus && memoryMb))
    ? await sizesOnOffer(api, subject)
    : [];
  const sizes: Record<string, Size> = {};
  machines.forEach((machine, index) => {
    const { size, cpus, memoryMb } = machine;
    if (size) sizes[size] = asSize(sizeCalled(size, offered, `machines[${index}].size`));
    if (size ?? (cpus && memoryMb)) sizeFor({ name: size, cpus, memoryMb }, '', offered, whyWithheld);
    checkDisksOf(machine, size ? named(size, offered) : undefined, `machines[${index}]`);
  });
  const additions = preview?.needsSize ? await additionsOf(api, run) : undefined;
  return { admissionData: { parameters }, secrets, masked, sizes, additions };
}

/** Answers with the ids that the template declares, or with none if Azure needs longer to say. */
async function validate(api: ArmApi, run: TemplateRun, secrets: string[]): Promise<string[]> {
  try {
    const { body } = await api.write({
      method: 'POST',
      id: run.id,
      action: 'validate',
      body: { properties: propertiesOf(run) },
    });
    return Validated.safeParse(parseJson(body)).data?.properties.validatedResources.map(({ id }) => id) ?? [];
  } catch (error) {
    if (!(error instanceof Refusal) || error.problem.code !== 'platform-refused') throw error;
    const message = secrets
      .filter(Boolean)
      .reduce((rest, secret) => rest.replaceAll(secret, '(secret)'), error.message);
    throw invalidInput({
      path: message.includes('ResourceGroupNotFound') ? 'placement' : 'template',
      message,
    });
  }
}

function asSize({ name, cpus, memoryMb }: VmSize): Size {
  return { name, cpus, memoryMb };
}

/** In the region of its first machine or, before there is one, of its resource group. */
async function sizesOnOffer(api: ArmApi, { placement, inventory }: Subject): Promise<VmSize[]> {
  const machine = inventory.find(({ kind }) => kind === 'machine');
  const home =
    (machine && (await api.machine(machine.platformId).catch(ignoreDenial))) ??
    (await api.get(api.groupId(placement), AnyResource));
  if (home?.location) return sizesIn(api, home.location);
  throw invalidInput({ path: 'placement', message: `There is no resource group "${placement}".` });
}

export async function listSizes(api: ArmApi, subject: Subject): Promise<CatalogEntry[]> {
  const sizes = await sizesOnOffer(api, subject);
  return sizes
    .filter(({ isWithheld }) => !isWithheld)
    .map((size) => ({ kind: 'size', name: size.name, description: describeSize(size) }));
}
