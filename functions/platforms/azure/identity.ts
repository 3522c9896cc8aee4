import * as z from 'zod';
import type { Access, Identity } from '../../lifecycle/ports/access.ts';
import type { Sessions, Subject } from '../../lifecycle/ports/adapter.ts';
import { accessOf } from '../access.ts';
import { parseJson } from '../http.ts';
import type { ArmApi } from './api.ts';
import { logInTo } from './login.ts';

const Metadata = z.object({ authentication: z.object({ audiences: z.array(z.string()) }) });

/** A subscription of one cloud. Each cloud has its own audiences for tokens, whichever address reaches it. */
async function identify(api: ArmApi): Promise<Identity> {
  const { body } = await api.poll('/metadata/endpoints?api-version=2022-09-01');
  const [audience] = Metadata.safeParse(parseJson(body)).data?.authentication.audiences.toSorted() ?? [];
  return { id: audience && `${audience} ${api.subscription}` };
}

export function azureAccess(api: ArmApi, sessions: Sessions, { inventory }: Subject): Access {
  const isInSubscription = inventory.some(({ platformId }) => platformId.startsWith(`${api.subscription}/`));
  return {
    ...accessOf(sessions, logInTo(api.http, api.endpoint), () => identify(api)),
    isOutOfScope: inventory.length > 0 && !isInSubscription,
  };
}
