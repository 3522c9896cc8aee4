import * as z from 'zod';
import type { Inputs } from '../../../../model/fields.ts';
import { Refusal } from '../../../../model/problem.ts';
import { path } from '../../http.ts';
import type { Vra8Api } from '../api.ts';
import { Deployment } from '../wire.ts';
import { findOffered, schemaOf, type Wish } from './offers.ts';

export const CHANGE_LEASE = 'Deployment.ChangeLease';
const END = 'Lease Expiration Date';

/** The policy's bound moves with the clock, and vRA keeps whole minutes, so less than this is no gain. */
const LEAST_GAIN_MS = 2 * 60_000;

/** The inputs that move a deployment's lease to `until`, or as far as its policy allows. */
export async function inputsToRenew(api: Vra8Api, asked: Wish, until: string): Promise<Inputs> {
  const schema = await schemaOf(api, await findOffered(api, asked));
  const bound = z.string().catch(until).parse(schema.properties?.[END]?.formatMaximum);
  const end = Math.min(Date.parse(until), Date.parse(bound) || Infinity);

  const { leaseExpireAt = '' } = await api.require(
    path`/deployment/api/deployments/${asked.deploymentId}`,
    Deployment,
  );
  if (end - Date.parse(leaseExpireAt) >= LEAST_GAIN_MS) return { [END]: new Date(end).toISOString() };
  throw new Refusal('not-on-offer', `The lease policy on ${api.name} allows no later end than ${bound}.`);
}
