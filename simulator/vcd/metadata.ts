// Metadata and owners, which vApps, machines and disks have alike.
import { among, entityAt } from './access.ts';
import type { Account, Entity, MetadataValue } from './entities.ts';
import { hrefOf, mediaType } from './links.ts';
import { answer, bodyOf, type Call, type Routes } from './protocol.ts';
import { badRequest, noAccess, refuse } from './refusal.ts';
import { accounts, org } from './seed.ts';
import type { Vcd } from './state.ts';
import { change } from './tasks.ts';
import { ownerView } from './views.ts';
import { refuseUnlessReady } from './work.ts';
import { element, fields, Xml } from './xml.ts';

const valueForms = new Map([
  ['MetadataStringValue', /^/],
  ['MetadataNumberValue', /^[+-]?\d+$/],
  ['MetadataBooleanValue', /^(true|false|0|1)$/],
  ['MetadataDateTimeValue', /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d/],
]);

function lacksRight(): never {
  refuse(403, 'ACCESS_TO_RESOURCE_IS_FORBIDDEN', 'This operation is denied.');
}

function refuseIfSystem(c: Call, value: MetadataValue | undefined): void {
  if (value?.visibility && c.var.user !== accounts.provider) lacksRight();
}

function readValue(c: Call, key: string, given: Xml): [string, MetadataValue] {
  const typed = given.need('TypedValue');
  const type = typed.needText('@xsi:type').replace(/^.*:/, '');
  const value = typed.needText('Value');
  if (key.length === 0 || key.length > 256) badRequest('A metadata key must have 1 to 256 characters.');
  if (!valueForms.get(type)?.test(value)) badRequest(`"${value}" is not a valid ${type}.`);
  const isSystem = given.text('Domain') === 'SYSTEM';
  const read = {
    type,
    value,
    visibility: isSystem ? given.need('Domain').needText('@visibility') : undefined,
  };
  refuseIfSystem(c, read);
  return [key, read];
}

function write(c: Call, entries: [string, MetadataValue][]): Response {
  const entity = entityAt(c);
  for (const [key] of entries) refuseIfSystem(c, entity.metadata.get(key));
  return change(c, entity, 'metadataUpdate', () => () => {
    for (const [key, value] of entries) entity.metadata.set(key, value);
  });
}

function valueView({ type, value, visibility }: MetadataValue, Key?: string): Xml[] {
  return [
    ...(visibility ? [new Xml('Domain', { visibility }, [], 'SYSTEM')] : []),
    ...fields({ Key }),
    element('TypedValue', { 'xsi:type': type }, fields({ Value: value })),
  ];
}

function entryOf(entity: Entity, key: string): MetadataValue {
  return entity.metadata.get(key) ?? noAccess(`metadata:${entity.uuid}`);
}

export function addMetadataRoutes(app: Routes, vcd: Vcd): void {
  for (const base of ['/api/vApp/:id', '/api/disk/:id'] as const) {
    app.get(`${base}/metadata`, (c) => {
      const entity = entityAt(c);
      const entries = [...entity.metadata].map(([key, value]) =>
        element('MetadataEntry', {}, valueView(value, key)),
      );
      return answer(
        c,
        element('Metadata', { href: hrefOf(entity, '/metadata'), type: mediaType('metadata') }, entries),
      );
    });
    app.post(`${base}/metadata`, async (c) => {
      const entries = (await bodyOf(c, 'metadata', 'Metadata')).all('MetadataEntry');
      return write(
        c,
        entries.map((entry) => readValue(c, entry.needText('Key'), entry)),
      );
    });

    app.get(`${base}/metadata/:key`, (c) => {
      const value = entryOf(entityAt(c), c.req.param('key'));
      return answer(c, element('MetadataValue', { type: mediaType('metadata.value') }, valueView(value)));
    });
    app.put(`${base}/metadata/:key`, async (c) =>
      write(c, [readValue(c, c.req.param('key'), await bodyOf(c, 'metadata.value', 'MetadataValue'))]),
    );
    app.delete(`${base}/metadata/:key`, (c) => {
      const [entity, key] = [entityAt(c), c.req.param('key')];
      refuseIfSystem(c, entryOf(entity, key));
      return change(c, entity, 'metadataDelete', () => () => entity.metadata.delete(key));
    });

    app.get(`${base}/owner`, (c) => {
      const entity = entityAt(c);
      return entity.kind === 'vm' ? c.notFound() : answer(c, ownerView(entity));
    });
    app.put(`${base}/owner`, async (c) => {
      const href = (await bodyOf(c, 'owner', 'Owner')).need('User').needText('@href');
      const entity = entityAt(c);
      if (entity.kind === 'vm') return c.notFound();
      if (!vcd.isAdministrator(c.var.user)) lacksRight();
      refuseUnlessReady(vcd, entity);
      const owner = among(c, Object.values<Account>(accounts), href);
      if (owner.org !== org) badRequest('The new owner must be in the same organization.');
      entity.owner = owner;
      return c.body(null, 204);
    });
  }
}
