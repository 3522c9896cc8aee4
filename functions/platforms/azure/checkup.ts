import * as z from 'zod';
import { Refusal } from '../../../model/problem.ts';
import { countOf } from '../../../model/wording.ts';
import type { Sessions, Subject } from '../../lifecycle/ports/adapter.ts';
import type { Checkup } from '../../lifecycle/ports/checkup.ts';
import { loginProbe, networkProbes } from '../checkup.ts';
import type { Http } from '../http.ts';
import { ArmApi } from './api.ts';
import { listSizes } from './check.ts';
import { logInTo } from './login.ts';
import { RESOURCES_VERSION } from './versions.ts';
import { AnyResource } from './wire.ts';

const Provider = z.object({ registrationState: z.string().optional() });

export function checkup(http: Http, sessions: Sessions, subject: Subject): Checkup {
  const api = new ArmApi(http, sessions);
  const { endpoint, subscription } = api;
  const { placement } = subject;
  return {
    ...networkProbes(http, [endpoint.loginUrl]),
    login: loginProbe(
      http,
      sessions,
      logInTo(http, endpoint),
      `{clientId, clientSecret} or {clientId, certificate} of an application in the tenant ${endpoint.tenant}. Both expire.`,
    ),
    version: {
      async run() {
        const compute = await api.get(`${subscription}/providers/Microsoft.Compute`, Provider);
        if (compute && compute.registrationState !== 'NotRegistered')
          return `The platform serves the API of ${RESOURCES_VERSION}, and the subscription has Microsoft.Compute.`;
        throw new Refusal(
          'endpoint-misconfigured',
          'The subscription is not registered for Microsoft.Compute.',
        );
      },
      remedy:
        'Check subscription, give the application Reader on it, and run: az provider register --namespace Microsoft.Compute',
    },
    placement: {
      async run() {
        if (await api.get(api.groupId(placement), AnyResource))
          return `The resource group ${placement} is there.`;
        throw new Refusal('not-found', `There is no resource group "${placement}".`);
      },
      remedy:
        'Set placement to a resource group of the subscription, and give the application Contributor on it.',
    },
    rights: {
      async run() {
        const [resources = [], sizes] = await Promise.all([
          api.list(`${api.groupId(placement)}/resources`, RESOURCES_VERSION, z.unknown()),
          listSizes(api, subject),
        ]);
        return `The account sees ${countOf(resources.length, 'resource')} in the group, and ${countOf(sizes.length, 'size')}.`;
      },
      remedy: 'Give the application Contributor on the resource group, and Reader on the subscription.',
    },
  };
}
