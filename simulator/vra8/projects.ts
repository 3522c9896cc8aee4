import { refuse, type Routes } from './protocol.ts';
import { orgId, projects } from './seed.ts';
import type { Vra } from './state.ts';

export function visibleProjects({ switches }: Vra) {
  return projects.filter(({ name }) => !switches.hiddenProjects.includes(name));
}

export function addProjectRoutes(app: Routes, vra: Vra): void {
  const views = () =>
    visibleProjects(vra).map(({ id, name }) => ({
      id,
      name,
      orgId,
      _links: { self: { href: `/iaas/api/projects/${id}` } },
    }));

  app.get('/iaas/api/projects', (c) => {
    const filter = c.req.query('$filter');
    const wanted = filter && (/^name eq '(.*)'$/.exec(filter)?.[1] ?? refuse(400, 'Invalid $filter.'));
    const all = views().filter(({ name }) => !wanted || name === wanted);
    const skip = Number(c.req.query('$skip') ?? 0);
    const content = all.slice(
      skip,
      skip + Math.min(Number(c.req.query('$top') ?? 100), vra.switches.maxPageSize),
    );
    const total = c.req.query('$count') === 'true' ? { totalElements: all.length } : {};
    return c.json({ content, numberOfElements: content.length, ...total });
  });

  app.get('/iaas/api/projects/:id', (c) =>
    c.json(views().find(({ id }) => id === c.req.param('id')) ?? refuse(404, 'Project not found.')),
  );
}
