// What the routes that start an operation have in common.
import { EmailAddress } from '../../../model/notices.ts';
import { admit, dryRun } from '../../lifecycle/admission/admit.ts';
import type { OperationRequest } from '../../lifecycle/admission/validate.ts';
import type { ApiRequest } from './request.ts';
import { ok, type Reply } from './route.ts';

/** Every change that becomes an operation takes the same headers. */
export function onBehalfOf({ caller, identity, ifMatch }: ApiRequest) {
  const { name, principal } = caller;
  // A provider's subject is opaque, and a lease's warnings have to reach the owner.
  const owner = EmailAddress.safeParse(name).success ? name : principal;
  return { actor: name, principal, owner, trigger: 'api' as const, ifMatch, identity };
}

export async function submit(
  request: ApiRequest,
  asked: Pick<OperationRequest, 'deployment' | 'request'> & Partial<OperationRequest>,
  isDryRun: boolean,
): Promise<Reply> {
  const [{ services }, operationRequest] = [request, { ...onBehalfOf(request), ...asked }];
  return isDryRun
    ? ok(await dryRun(services, operationRequest))
    : { status: 202, body: await admit(services, operationRequest) };
}
