import { listParameter, page, refuse, type Routes, timestamp } from './protocol.ts';
import { type Blueprint, blueprints, installedAt, orgId } from './seed.ts';
import type { Vra } from './state.ts';

export const versionsOf = ({ switches }: Vra, { versions }: Blueprint) =>
  versions.filter((version) => !switches.withdrawnVersions.includes(version));

export function addBlueprintRoutes(app: Routes, vra: Vra): void {
  const base = '/blueprint/api/blueprints';
  const blueprintWith = (wanted: string) =>
    blueprints.find(({ id }) => id === wanted) ?? refuse(404, 'Blueprint not found.');
  const entry = ({ id, name, description, projectId, versions }: Blueprint) => ({
    id,
    name,
    description,
    projectId,
    orgId,
    status: 'RELEASED',
    valid: true,
    totalVersions: versions.length,
    createdAt: timestamp(installedAt),
    updatedAt: vra.switches.draftsEditedAt ?? timestamp(installedAt),
  });

  app.get(base, (c) => {
    const { name, search = '' } = c.req.query();
    const projects = listParameter(c, 'projects');
    const matching = blueprints
      .filter(
        (each) => each.name === (name ?? each.name) && each.name.toLowerCase().includes(search.toLowerCase()),
      )
      .filter(({ projectId }) => projects.length === 0 || projects.includes(projectId));
    return c.json(page(vra, c, matching.map(entry)));
  });

  app.get(`${base}/:id`, (c) => c.json(entry(blueprintWith(c.req.param('id')))));
  app.get(`${base}/:id/inputs-schema`, (c) => c.json(blueprintWith(c.req.param('id')).schema));

  app.get(`${base}/:id/versions`, (c) => {
    const blueprint = blueprintWith(c.req.param('id'));
    const common = {
      blueprintId: blueprint.id,
      name: blueprint.name,
      status: 'RELEASED',
      createdAt: timestamp(installedAt),
    };
    return c.json(
      page(
        vra,
        c,
        versionsOf(vra, blueprint).map((version) => ({ ...common, id: version, version })),
      ),
    );
  });

  app.get(`${base}/:id/versions/:version/inputs-schema`, (c) => {
    const blueprint = blueprintWith(c.req.param('id'));
    if (!versionsOf(vra, blueprint).includes(c.req.param('version'))) refuse(404, 'Version not found.');
    return c.json(blueprint.schema);
  });
}
