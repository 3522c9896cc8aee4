import * as z from 'zod';
import type { AdapterData } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { Subject } from '../../lifecycle/ports/adapter.ts';
import { path } from '../http.ts';
import { pickByName } from '../pick.ts';
import type { Vra8Api } from './api.ts';
import { Named } from './wire.ts';

const InProject = z.object({ projectId: z.string() });

/** Every deployment has one from its admission on. */
export const storedProjectId = (adapterState: AdapterData) => InProject.parse(adapterState).projectId;

export async function projectIdOf(api: Vra8Api, { placement, adapterState }: Subject): Promise<string> {
  if (typeof adapterState.projectId === 'string') return adapterState.projectId;
  const projects = await api.list('/iaas/api/projects', Named, { $count: true });
  return pickByName(projects, { name: placement, what: 'project', field: 'placement' }).id;
}

/** A 404 also comes from a gateway whose service is restarting, and for a project that the account has lost. */
export async function checkProjectIsVisible(
  api: Vra8Api,
  { name, placement, adapterState }: Subject,
): Promise<void> {
  if (await api.isFound(path`/iaas/api/projects/${storedProjectId(adapterState)}`, {})) return;
  throw new Refusal(
    'platform-refused',
    `Tenure cannot tell whether ${name} still exists: its account does not see the project ${placement} on ${api.name}. ` +
      'Restore that access, unless the project is gone.',
    { remedy: { kind: 'release', params: { deployment: name } } },
  );
}
