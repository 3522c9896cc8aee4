// Stores what may hold a password: encrypted, and in parts where one item is too small.
import * as z from 'zod';
import type { Request } from '../../../model/actions.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { OperationPayload } from '../../../model/records/payload.ts';
import { Refusal } from '../../../model/problem.ts';
import { FORMAT } from '../../../model/records/format.ts';
import type { OperationRecord } from '../../../model/records/operation.ts';
import { digest } from '../../rules/digest.ts';
import type { Services } from '../services.ts';
import { checkIsReadable } from './collection.ts';
import { migratePayload } from './migrations.ts';
import { requestAsAsked } from '../../rules/hooks/settings.ts';

/** An item holds 400 KB. */
const LONGEST_PART = 350_000;

/** An operation's item is written again in later formats, and its payload is not. So the payload has its own. */
const WithFormat = z.looseObject({ format: z.int().default(1) });

/** A payload that is too long for its operation's item is saved first, in parts. */
export async function encryptPayload(
  services: Services,
  operationId: string,
  payload: OperationPayload,
): Promise<OperationRecord['payload']> {
  // An operation whose payload could not be read back would hold its deployment, and then stall.
  const text = JSON.stringify({ ...OperationPayload.parse(payload), format: FORMAT });
  const encrypted = await services.encryptor.encrypt(text, `request#${operationId}`);
  return encrypted.length <= LONGEST_PART ? encrypted : saveInParts(services, encrypted);
}

export async function decryptPayload(
  services: Services,
  { id, payload, requestDigest }: OperationRecord,
): Promise<OperationPayload> {
  if (!payload || requestDigest)
    throw new Refusal('wrong-state', `The request of operation ${id} is no longer kept.`);
  const encrypted = Array.isArray(payload) ? await readParts(services, payload) : payload;
  const stored = WithFormat.parse(JSON.parse(await services.encryptor.decrypt(encrypted, `request#${id}`)));
  checkIsReadable(`The request of operation ${id}`, stored.format);
  return OperationPayload.parse(stored.format < FORMAT ? migratePayload(stored) : stored);
}

/** A client plans before each sending, and the first request's own work gives its repeat another plan. */
const digestOf = (request: Request) => digest({ ...request, planId: undefined });

/** Whether this is what the operation was asked, which can be told after its request has expired too. */
export async function isRequestOf(
  services: Services,
  operation: OperationRecord,
  request: Request,
): Promise<boolean> {
  const { id, requestDigest } = operation;
  const asked = requestDigest
    ? await services.encryptor.decrypt(requestDigest, `request-digest#${id}`)
    : digestOf(requestAsAsked(await decryptPayload(services, operation)));
  return asked === digestOf(request);
}

/** The parts are named until they are gone, so that it can be begun again after a crash. */
export async function removePayload(services: Services, operation: OperationRecord): Promise<void> {
  const { store, encryptor } = services;
  const { id, payload } = operation;
  // A plain digest would let someone guess at a password in the request.
  const requestDigest =
    operation.requestDigest ??
    (await encryptor.encrypt(
      digestOf(requestAsAsked(await decryptPayload(services, operation))),
      `request-digest#${id}`,
    ));
  if (Array.isArray(payload)) {
    await store.operations.update(id, (latest) => ({ ...latest, requestDigest }));
    await Promise.all(payload.map((part) => store.parts.remove(part)));
  }
  await store.operations.update(id, (latest) => ({
    ...latest,
    requestDigest,
    payload: undefined,
    secrets: undefined,
    payloadKeptUntil: undefined,
  }));
}

/** Answers with the parts' ids. */
export async function saveInParts({ store }: Services, encrypted: string): Promise<string[]> {
  const parts = Array.from({ length: Math.ceil(encrypted.length / LONGEST_PART) }, (_, index) => {
    const text = encrypted.slice(index * LONGEST_PART, (index + 1) * LONGEST_PART);
    return { id: digest(text), text };
  });
  await Promise.all(parts.map((part) => store.parts.write(part, 0)));
  return parts.map(({ id }) => id);
}

export async function readParts({ store }: Services, ids: string[]): Promise<string> {
  const parts = await Promise.all(ids.map((id) => store.parts.get(id)));
  return parts.map((part) => part?.text).join('');
}

export function encryptSecrets(
  { encryptor }: Services,
  { id }: DeploymentRecord,
  secrets: string[],
): Promise<string> {
  return encryptor.encrypt(JSON.stringify(secrets), `secrets#${id}`);
}

/** The secure inputs that a deployment was ever given. */
export async function secretsOf(
  { encryptor }: Services,
  { id, desired }: DeploymentRecord,
): Promise<string[]> {
  return desired.secrets
    ? z.array(z.string()).parse(JSON.parse(await encryptor.decrypt(desired.secrets, `secrets#${id}`)))
    : [];
}
