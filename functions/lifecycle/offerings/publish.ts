// Saving and deleting offerings. Neither touches a deployment, since each names the version that made it.
import type { Plan } from '../../../model/api.ts';
import { Offering, type OfferingRecord } from '../../../model/offering.ts';
import { Refusal } from '../../../model/problem.ts';
import { digest } from '../../rules/digest.ts';
import type { Json } from '../../rules/offerings/placeholders.ts';
import { planLine } from '../../rules/plan/lines.ts';
import type { Services } from '../services.ts';
import { saveInParts } from '../store/payload.ts';
import { definitionAt, requireOffering, sealOf } from './read.ts';
import { tryOffering } from './trial.ts';

const MOST_EDITS_REMEMBERED = 100;

export interface Edit {
  name: string;
  actor: string;
  reason?: string;
  ifMatch?: string;
  identity?: string[];
}

export async function planPublishing(services: Services, edit: Edit, offering: Offering): Promise<Plan> {
  const current = await services.store.offerings.get(edit.name);
  checkVersion(edit, current);
  await tryOffering(services, offering);
  return planOf(edit.name, await inForce(services, current), offering);
}

/** Saving what is there already makes no new version. */
export async function publish(services: Services, edit: Edit, offering: Offering): Promise<OfferingRecord> {
  const usual = await tryOffering(services, offering);
  const key = edit.identity && digest(edit.identity, offering);
  return services.store.offerings.replace(edit.name, async (current) => {
    if (current && isRepeat(current, key)) return current;
    checkVersion(edit, current);
    if (current && digest(await inForce(services, current)) === digest(offering)) return current;
    const parts = await saveInParts(
      services,
      await services.encryptor.encrypt(JSON.stringify(offering), sealOf(edit.name)),
    );
    const version = (current?.version ?? 0) + 1;
    const next = {
      name: edit.name,
      version,
      teams: offering.teams,
      parts,
      ...usual,
      history: current?.history ?? [],
    };
    return noted(services, next, edit, 'saved', key);
  });
}

export async function planWithdrawal(services: Services, edit: Edit): Promise<Plan> {
  const record = await requireOffering(services, edit.name);
  checkVersion(edit, record);
  return planOf(record.name, await definitionAt(services, record), undefined);
}

export async function withdraw(services: Services, edit: Edit): Promise<OfferingRecord> {
  const key = edit.identity && digest(edit.identity);
  return services.store.offerings.replace(edit.name, async (current) => {
    if (current && isRepeat(current, key)) return current;
    const record = await requireOffering(services, edit.name);
    checkVersion(edit, record);
    return noted(services, { ...record, isDeleted: true }, edit, 'deleted', key);
  });
}

function inForce(services: Services, record: OfferingRecord | undefined): Promise<Offering> | undefined {
  return record && !record.isDeleted ? definitionAt(services, record) : undefined;
}

const isRepeat = ({ history }: OfferingRecord, key?: string) =>
  key !== undefined && history.some((edit) => edit.key === key);

function checkVersion({ name, ifMatch }: Edit, current: OfferingRecord | undefined): void {
  if (ifMatch === undefined || (!current?.isDeleted && ifMatch === String(current?.version))) return;
  throw new Refusal(
    'precondition-failed',
    `The offering ${name} has changed since you read it. Read it again.`,
  );
}

function noted(
  { clock }: Services,
  record: OfferingRecord,
  { actor, reason }: Edit,
  change: 'saved' | 'deleted',
  key?: string,
): OfferingRecord {
  const edit = { version: record.version, change, at: clock.now(), actor, reason, key };
  return { ...record, history: [...record.history, edit].slice(-MOST_EDITS_REMEMBERED) };
}

/** A spec can hold passwords and a whole template, so the plan only says that it differs. */
function planOf(name: string, before: Offering | undefined, after: Offering | undefined): Plan {
  const changes = Offering.keyof()
    .options.filter((field) => digest(before?.[field]) !== digest(after?.[field]))
    .map((field) =>
      field === 'spec'
        ? planLine(name, field, before && 'the saved one', after ? 'the given one' : null)
        : planLine(name, field, before?.[field] as Json | undefined, (after?.[field] ?? null) as Json),
    );
  return { planId: digest(changes), changes };
}
