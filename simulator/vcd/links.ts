// How things are named and pointed to.
import type { Named } from './entities.ts';
import { element, fields, Href, type Attributes, type Content, type Xml } from './xml.ts';

const kinds = {
  org: ['/api/org/', 'org'],
  user: ['/api/admin/user/', 'user'],
  vdc: ['/api/vdc/', 'vdc'],
  vdcstorageProfile: ['/api/vdcStorageProfile/', 'vdcStorageProfile'],
  network: ['/api/network/', 'orgVdcNetwork'],
  catalog: ['/api/catalog/', 'catalog'],
  catalogitem: ['/api/catalogItem/', 'catalogItem'],
  vapptemplate: ['/api/vAppTemplate/vappTemplate-', 'vAppTemplate'],
  templateVm: ['/api/vAppTemplate/vm-', 'vm'],
  vapp: ['/api/vApp/vapp-', 'vApp'],
  vm: ['/api/vApp/vm-', 'vm'],
  disk: ['/api/disk/', 'disk'],
  task: ['/api/task/', 'task'],
} as const;
export type Linkable = Named<keyof typeof kinds>;

export function mediaType(name: string): string {
  return `application/vnd.vmware.${name === 'user' ? 'admin' : 'vcloud'}.${name}+xml`;
}

export function urnOf({ kind, uuid }: Named): string {
  return `urn:vcloud:${kind === 'templateVm' ? 'vm' : kind}:${uuid}`;
}

export function hrefOf({ kind, uuid }: Linkable, below = ''): Href {
  return new Href(kinds[kind][0] + uuid + below);
}

/** The id that an address or a URN ends in. */
export function uuidIn(reference: string): string | undefined {
  return /([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\/?$/.exec(reference)?.[1];
}

export function pointerTo(target: Linkable): Attributes {
  return { href: hrefOf(target), name: target.name, type: mediaType(kinds[target.kind][1]) };
}

export function identityOf(target: Linkable): Attributes {
  return { ...pointerTo(target), id: urnOf(target) };
}

export function reference(name: string, target: Linkable): Xml {
  return element(name, identityOf(target));
}

export function linkTo(rel: string, target: Linkable): Xml {
  return element('Link', { rel, ...pointerTo(target) });
}

export function link(rel: string, target: Linkable, below = '', type?: string): Xml {
  return element('Link', { rel, href: hrefOf(target, below), type: type && mediaType(type) });
}

/** A section's path and media type are both its name, starting in lower case. */
export function section(name: string, owner: Linkable, ...content: Content[]): Xml {
  const path = name.charAt(0).toLowerCase() + name.slice(1);
  const attributes = { href: hrefOf(owner, `/${path}/`), type: mediaType(path), 'ovf:required': false };
  return element(name, attributes, fields({ 'ovf:Info': name }), content);
}

export function timestamp(time: number | undefined): string | undefined {
  return time === undefined ? undefined : new Date(time).toISOString();
}
