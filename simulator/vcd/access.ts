// Finding what a request points to, as far as its caller may see.
import { holderOf, type Disk, type Entity, type Named, type StorageProfile } from './entities.ts';
import type { VApp, Vdc, Vm } from './entities.ts';
import { hrefOf, urnOf, uuidIn, type Linkable } from './links.ts';
import type { Call } from './protocol.ts';
import { badRequest, noAccess, refuse } from './refusal.ts';
import { vdcs } from './seed.ts';
import type { Xml } from './xml.ts';

export function isForbidden(c: Call, target: Named): boolean {
  return c.var.vcd.switches.forbidden.some((entry) =>
    [target.name, target.uuid, urnOf(target)].includes(entry),
  );
}

/** Whether its parent and the queries show it, which they do even if it is itself forbidden. */
export function isListed(c: Call, entity: Entity): boolean {
  const { vcd, user } = c.var;
  const { owner, vdc } = holderOf(entity);
  if (isForbidden(c, vdc) || (entity.kind === 'vm' && isForbidden(c, entity.vapp))) return false;
  return owner === user || vcd.isAdministrator(user);
}

/** The candidate that an address points to, or points below. */
export function among<Found extends Linkable>(c: Call, candidates: Found[], href = c.req.path): Found {
  const found = candidates.find((candidate) => href.includes(hrefOf(candidate).path));
  if (found && !isForbidden(c, found)) return found;
  const [, kind = 'entity', uuid = ''] = /(\w+)[/-]([0-9a-f]{8}-[0-9a-f-]{27})/.exec(href) ?? [];
  noAccess(`${kind.toLowerCase()}:${uuid}`);
}

export function entityAt(c: Call, href = c.req.path): Entity {
  const entity = c.var.vcd.entities.get(/[0-9a-f]{8}-[0-9a-f-]{27}/.exec(href)?.[0] ?? '');
  return among(c, entity && isListed(c, entity) ? [entity] : [], href);
}

function ofKind<Kind extends Entity['kind']>(c: Call, kinds: Kind[], href?: string) {
  const entity = entityAt(c, href);
  if (kinds.some((kind) => kind === entity.kind)) return entity as Extract<Entity, { kind: Kind }>;
  if (href) badRequest(`${href} is not a ${kinds.join(' or ')}.`);
  refuse(404, 'RESOURCE_NOT_FOUND', 'Resource not found.');
}

export const vappAt = (c: Call): VApp => ofKind(c, ['vapp']);
export const vmAt = (c: Call, href?: string): Vm => ofKind(c, ['vm'], href);
export const vappOrVmAt = (c: Call, href?: string): VApp | Vm => ofKind(c, ['vapp', 'vm'], href);
export const diskAt = (c: Call, href?: string): Disk => ofKind(c, ['disk'], href);
export const vdcAt = (c: Call): Vdc => among(c, vdcs);

/** The storage profile that an element names, if it names one. */
export function profileIn(parent: Xml, vdc: Vdc): StorageProfile | undefined {
  const href = parent.child('StorageProfile')?.needText('@href');
  if (href === undefined) return undefined;
  return (
    vdc.profiles.find(({ uuid }) => uuid === uuidIn(href)) ??
    badRequest(`The storage profile ${href} does not belong to VDC "${vdc.name}".`)
  );
}
