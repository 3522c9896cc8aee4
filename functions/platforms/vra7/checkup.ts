import * as z from 'zod';
import { Refusal } from '../../../model/problem.ts';
import { countOf } from '../../../model/wording.ts';
import type { Sessions, Subject } from '../../lifecycle/ports/adapter.ts';
import type { Checkup } from '../../lifecycle/ports/checkup.ts';
import { loginProbe, networkProbes } from '../checkup.ts';
import type { Http } from '../http.ts';
import { Vra7Api } from './api.ts';
import { listItems } from './catalog.ts';
import { groupOf } from './groups.ts';
import { logInTo } from './login.ts';
import { CONSUMER } from './wire.ts';

export function checkup(http: Http, sessions: Sessions, subject: Subject): Checkup {
  const api = new Vra7Api(http, sessions);
  const { placement } = subject;
  return {
    ...networkProbes(http),
    login: loginProbe(
      http,
      sessions,
      logInTo(http),
      `{username, password} of a user in the tenant ${api.tenant}.`,
    ),
    version: {
      // What matters is whether it has the catalog's views, so that is what is asked.
      async run() {
        await api.require(`${CONSUMER}/entitledCatalogItemViews`, z.looseObject({}), { limit: 1 });
        return 'The platform serves the catalog API of vRA 7.';
      },
      remedy: 'Tenure needs vRA 7.0 to 7.6 here. For vRA 8, set platform to vra8.',
    },
    placement: {
      run: () => groupOf(api, subject).then(() => `The business group ${placement} is there.`),
      remedy: 'Set placement to a business group’s exact name, and make the account a member of that group.',
    },
    rights: {
      async run() {
        const { length } = await listItems(api, await groupOf(api, subject));
        if (length > 0) return `The account is entitled to ${countOf(length, 'catalog item')}.`;
        throw new Refusal('platform-refused', `The account is entitled to no catalog item in ${placement}.`);
      },
      remedy:
        'Add the account to an active entitlement of the business group, with the items and their actions.',
    },
  };
}
