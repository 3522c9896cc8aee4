// A hook that answered 202 gives its answer at an address that works once, and for that call only.
import { createHmac, timingSafeEqual } from 'node:crypto';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Name } from '../../../model/fields.ts';
import type { HookCall } from '../../../model/records/hooks.ts';
import { CALLBACKS_PATH, type HookCallback } from '../../../model/hooks.ts';
import { Refusal } from '../../../model/problem.ts';
import { awaitsCallback, hooksOf, withHookCall } from '../../rules/hooks/calls.ts';
import { dueAt } from '../../rules/revise.ts';
import { signingSecretFor } from '../notices/channels.ts';
import { launch, nextAttempt } from '../queue/start.ts';
import { settle } from '../queue/settle.ts';
import type { Services } from '../services.ts';

/** It follows from the call's id and a key that never leaves Tenure, so it is stored nowhere. */
async function secretOf(services: Services, { id }: HookCall): Promise<string> {
  return createHmac('sha256', await signingSecretFor(services, 'callbacks'))
    .update(id)
    .digest('hex');
}

/** The secret is in the query, which the gateway's access log leaves out. */
export async function callbackUrlOf(services: Services, deployment: string, call: HookCall): Promise<string> {
  return `${services.hooks.apiUrl()}${CALLBACKS_PATH}/${deployment}?token=${await secretOf(services, call)}`;
}

/** A hook may quote its call back, and its words reach errors, events and tags. */
export async function withoutCallbackSecret(
  services: Services,
  call: HookCall,
  text: string,
): Promise<string> {
  return text.replaceAll(await secretOf(services, call), '(secret)');
}

async function callWith(
  services: Services,
  record: DeploymentRecord | undefined,
  token: string,
): Promise<HookCall> {
  for (const call of record ? hooksOf(record).calls.filter(awaitsCallback) : []) {
    const [expected, given] = [Buffer.from(await secretOf(services, call)), Buffer.from(token)];
    if (expected.length === given.length && timingSafeEqual(expected, given)) return call;
  }
  throw new Refusal('not-found', 'No call waits for an answer at this address.');
}

/** `read` gives the body, and is asked only once the address has proved right. */
export async function takeCallback(
  services: Services,
  deployment: string,
  token: string,
  read: () => HookCallback,
): Promise<void> {
  const { store, encryptor } = services;
  const found = Name.safeParse(deployment).success ? await store.deployments.get(deployment) : undefined;
  const call = await callWith(services, found, token);
  const text = await withoutCallbackSecret(services, call, JSON.stringify(read()));
  const answer = await encryptor.encrypt(text, `hook#${call.id}`);
  await wakeAfter(services, deployment, async (record) =>
    withHookCall(record, await callWith(services, record, token), { state: 'answered', answer }),
  );
}

/** The execution that waits may be asleep for minutes, so a new one takes over. */
export async function wakeAfter(
  services: Services,
  deployment: string,
  change: (record: DeploymentRecord) => DeploymentRecord | Promise<DeploymentRecord>,
): Promise<DeploymentRecord> {
  const isAsleep = ({ work }: DeploymentRecord) => work.run?.obstacle?.kind === 'hook';
  const saved = await services.store.deployments.update(deployment, async (record) => {
    const changed = dueAt(await change(record), services.clock.now());
    return isAsleep(record) ? nextAttempt(changed) : changed;
  });
  await settle(services, saved);
  if (isAsleep(saved)) await launch(services, saved);
  return saved;
}
