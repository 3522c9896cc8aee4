import * as z from 'zod';
import { Refusal } from '../../../model/problem.ts';
import { countOf, listOf } from '../../../model/wording.ts';
import type { Sessions, Subject } from '../../lifecycle/ports/adapter.ts';
import type { Checkup } from '../../lifecycle/ports/checkup.ts';
import { loginProbe, networkProbes } from '../checkup.ts';
import type { Http } from '../http.ts';
import { IAAS_VERSION, unlessRefused, Vra8Api } from './api.ts';
import { orNone } from './catalog-listing.ts';
import { listImages } from './iaas/fabric.ts';
import { regionsOf } from './iaas/zones.ts';
import { isRelease9, logInTo } from './login.ts';
import { projectIdOf } from './project.ts';
import { listBlueprints } from './templated/blueprint.ts';
import { listCatalog } from './templated/catalog.ts';

const About = z.object({ supportedApis: z.array(z.object({ apiVersion: z.string() })) });

async function checkVersion(http: Http, api: Vra8Api): Promise<string> {
  const isServed = await api.isFound('/iaas/api/about', {}).catch(unlessRefused);
  if (isServed === undefined) {
    await api.require('/catalog/api/items', z.unknown(), { $top: 1 });
    return 'The platform serves the catalog. The IaaS service refuses this account, so deployments can come only from the catalog.';
  }
  if (!isServed && (await isRelease9(http)))
    throw new Refusal(
      'endpoint-misconfigured',
      'This organization of VCF Automation 9 has no IaaS API, so it is probably an All Apps organization.',
    );
  const offered = (await api.require('/iaas/api/about', About)).supportedApis.map(
    ({ apiVersion }) => apiVersion,
  );
  if (offered.includes(IAAS_VERSION)) return `The platform serves the API of ${IAAS_VERSION}.`;
  throw new Refusal('endpoint-misconfigured', `The platform serves only the APIs of ${listOf(offered)}.`);
}

export function checkup(http: Http, sessions: Sessions, subject: Subject): Checkup {
  const api = new Vra8Api(http, sessions);
  const { placement } = subject;
  return {
    ...networkProbes(http),
    login: loginProbe(
      http,
      sessions,
      logInTo(http),
      '{username, password, domain?} or {refreshToken}. VCF Automation 9 takes only the token, and needs org.',
    ),
    version: {
      run: () => checkVersion(http, api),
      remedy: `Use a release of vRA that serves the IaaS API of ${IAAS_VERSION}, and an account with a service role in it. On VCF Automation 9, set org to a VM Apps organization.`,
    },
    placement: {
      run: () => projectIdOf(api, subject).then(() => `The project ${placement} is there.`),
      remedy: 'Set placement to a project’s exact name, and make the account a member of that project.',
    },
    rights: {
      async run() {
        const projectId = await projectIdOf(api, subject);
        const [items, blueprints, images] = await Promise.all([
          listCatalog(api, projectId),
          listBlueprints(api, projectId).catch(orNone),
          listImages(api, await regionsOf(api, projectId)).catch(orNone),
        ]);
        if (items.length + blueprints.length + images.length === 0)
          throw new Refusal('platform-refused', `The account sees nothing to deploy in ${placement}.`);
        return `The account sees ${countOf(items.length, 'catalog item')}, ${countOf(blueprints.length, 'blueprint')} and ${countOf(images.length, 'image')}.`;
      },
      remedy:
        'Give the account the Service Broker user role, and share catalog items with the project. Blueprints and machines also need the Assembler user role.',
    },
  };
}
