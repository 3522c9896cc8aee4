import * as z from 'zod';
import type { AdapterData, Observation } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { Subject } from '../../lifecycle/ports/adapter.ts';
import { absentUnlessHidden } from '../hidden.ts';
import { path } from '../http.ts';
import { pickByName } from '../pick.ts';
import { unlessRefused, type Vra8Api } from './api.ts';
import { Named, pageOf } from './wire.ts';

const InProject = z.object({ projectId: z.string() });

/** Every deployment has one from its admission on. */
export const storedProjectId = (adapterState: AdapterData) => InProject.parse(adapterState).projectId;

const SharedItem = z.object({ id: z.string(), projects: z.array(Named).default([]) });
type Project = z.infer<typeof Named>;

/** The IaaS service refuses an account that has only the catalog. Its items still name the projects that it is in. */
export async function listProjects(api: Vra8Api): Promise<Project[]> {
  const all = await api.list('/iaas/api/projects', Named, { $count: true }).catch(unlessRefused);
  return all?.length ? all : listMemberships(api);
}

async function listMemberships(api: Vra8Api): Promise<Project[]> {
  const page = await api
    .get('/project-service/api/projects', pageOf(Named), { size: 500 })
    .catch(unlessRefused);
  if (page?.content.length && page.last !== false) return page.content;
  const items = await api.list('/catalog/api/items', SharedItem, {
    expandProjects: true,
    $orderby: 'name asc',
  });
  const projects = [...(page?.content ?? []), ...items.flatMap((item) => item.projects)];
  return [...new Map(projects.map((project) => [project.id, project])).values()];
}

/** Answers nothing if the account does not see it. */
export function findProject(api: Vra8Api, id: string): Promise<Project | undefined> {
  return api.get(path`/iaas/api/projects/${id}`, Named).catch(async (error: unknown) => {
    unlessRefused(error);
    return (await listMemberships(api)).find((project) => project.id === id);
  });
}

export async function projectIdOf(api: Vra8Api, { placement, adapterState }: Subject): Promise<string> {
  if (typeof adapterState.projectId === 'string') return adapterState.projectId;
  return pickByName(await listProjects(api), { name: placement, what: 'project', field: 'placement' }).id;
}

/** A 404 also comes from a gateway whose service is restarting, and for a project that the account has lost. */
export async function checkProjectIsVisible(
  api: Vra8Api,
  { name, placement, adapterState }: Subject,
): Promise<Project> {
  const project = await findProject(api, storedProjectId(adapterState));
  if (project) return project;
  throw new Refusal(
    'platform-refused',
    `Tenure cannot tell whether ${name} still exists: its account does not see the project ${placement} on ${api.name}. ` +
      'Restore that access, unless the project is gone.',
    { remedy: { kind: 'release', params: { deployment: name } } },
  );
}

const Deleted = z.object({ deleted: z.boolean().optional() });

/** One that was given to someone else, or moved to a project that the account is not in, answers 404 too. */
export async function confirmGone(api: Vra8Api, id: string, subject: Subject): Promise<Observation> {
  await checkProjectIsVisible(api, subject);
  return absentUnlessHidden(api.name, subject, async () => {
    const record = await api
      .get(path`/deployment/api/deployments/${id}`, Deleted, { deleted: true })
      .catch(unlessRefused);
    return record?.deleted === true;
  });
}
