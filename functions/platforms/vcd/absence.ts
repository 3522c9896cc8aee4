// vCD answers 403 alike for what is gone, what is forbidden, and what belongs to someone else.
import * as z from 'zod';
import { Refusal } from '../../../model/problem.ts';
import type { Subject } from '../../lifecycle/ports/adapter.ts';
import { path } from '../http.ts';
import { unlessRefused } from './answers.ts';
import type { VcdApi } from './api.ts';
import { pathOf, pathOfVdc } from './ids.ts';
import { all, attribute, type Element } from './xml.ts';

const administrators = ['Organization Administrator', 'System Administrator'];
const RIGHT_TO_SEE_ALL = 'General: Administrator View';
const Right = z.object({ id: z.string(), name: z.string().nullish() });

/** Whether the account is shown what it does not own. Providers make roles of their own, which only their rights describe. */
export async function seesEverything(api: VcdApi): Promise<boolean> {
  const { roles = [], roleRefs = [] } = (await api.currentSession().catch(unlessRefused)) ?? {};
  if (roles.some((role) => administrators.includes(role))) return true;
  for (const { id } of roleRefs) {
    const rights = await api.list(path`/cloudapi/1.0.0/roles/${id}/rights`, Right).catch(unlessRefused);
    if (rights?.some(({ name }) => name === RIGHT_TO_SEE_ALL)) return true;
  }
  return false;
}

/** A 403 means gone only if the VDC can be read, which also proves the session, and would list it and does not. */
export async function readUnlessGone(
  api: VcdApi,
  { name, placement, adapterState, goneIfAbsent = [] }: Subject,
  id: string,
): Promise<Element | undefined> {
  const entity = await api.get(pathOf(id));
  if (entity) return entity;

  const vdc = await api.get(pathOfVdc(adapterState));
  const isListed = all(vdc, 'ResourceEntities/ResourceEntity').some((listed) =>
    attribute(listed, 'href')?.endsWith(pathOf(id)),
  );
  if (vdc && !isListed) {
    if (goneIfAbsent.includes(id) || (await seesEverything(api))) return undefined;
    throw new Refusal(
      'platform-refused',
      `Tenure cannot tell whether ${id} of ${name} was deleted or given to someone else: ${api.name} shows this account only its own. ` +
        'If it was given away, have it given back, or release the deployment.',
      { remedy: { kind: 'set-endpoint', params: { deployment: name, endpoint: api.name } } },
    );
  }
  throw new Refusal(
    'platform-refused',
    vdc
      ? `${id} of ${name} is still in ${placement}, but ${api.name} does not let this account read it. Restore its rights.`
      : `Tenure cannot tell whether ${name} still exists: ${api.name} does not let this account read the VDC ${placement}. ` +
          'Restore that access, unless the VDC is gone.',
    { remedy: vdc ? undefined : { kind: 'release', params: { deployment: name } } },
  );
}
