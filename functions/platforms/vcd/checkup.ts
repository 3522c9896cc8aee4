import { Refusal } from '../../../model/problem.ts';
import { countOf } from '../../../model/wording.ts';
import type { Sessions, Subject } from '../../lifecycle/ports/adapter.ts';
import type { Checkup } from '../../lifecycle/ports/checkup.ts';
import { loginProbe, networkProbes } from '../checkup.ts';
import type { Http } from '../http.ts';
import { VcdApi } from './api.ts';
import { seesEverything } from './absence.ts';
import { listEverything } from './check.ts';
import { logInTo } from './login.ts';
import { vdcStateOf } from './vdcs.ts';

export function checkup(http: Http, sessions: Sessions, subject: Subject): Checkup {
  const [api, logIn] = [new VcdApi(http, sessions), logInTo(http)];
  const { placement } = subject;
  return {
    ...networkProbes(http),
    login: loginProbe(
      http,
      sessions,
      logIn,
      '{username, password}, {apiToken} or {serviceAccountToken} for the organization in org, on vCD 10 or later. For a provider’s account, org is System.',
    ),
    version: {
      // The login chose it from those on offer, and this shows that it is served.
      async run() {
        const user = await api.userName();
        return `The platform serves API ${(await sessions.current(logIn)).version} to ${user}.`;
      },
      remedy: 'Tenure needs vCD 10 or later, with /api and /cloudapi both reachable.',
    },
    placement: {
      run: () => vdcStateOf(api, subject).then(() => `The VDC ${placement} is there.`),
      remedy: 'Set placement to a VDC’s exact name, and give the account access to that VDC.',
    },
    rights: {
      async run() {
        const entries = await listEverything(api, subject);
        const count = (kind: string) => entries.filter((entry) => entry.kind === kind).length;
        if (count('image') === 0) throw new Refusal('platform-refused', 'The account sees no template.');
        const limit = (await seesEverything(api))
          ? ''
          : ' It is no administrator, so it cannot tell a vApp that someone else deleted from one that was given away.';
        return `The account sees ${countOf(count('image'), 'template')} and ${countOf(count('network'), 'network')}.${limit}`;
      },
      remedy: 'Give the account at least the vApp Author role, and share a catalog with it.',
    },
  };
}
