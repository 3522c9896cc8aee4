// An id is a URN, such as urn:vcloud:vm:<uuid>. Links are never followed as they come, since one could
// name another host: they are turned into ids, and ids into paths on the endpoint.
import * as z from 'zod';
import type { AdapterData } from '../../../model/observation.ts';
import { path } from '../http.ts';
import { attribute, type Element } from './xml.ts';

const pathPrefixes: Record<string, string> = { vapp: 'vApp/vapp-', vm: 'vApp/vm-' };

export function pathOf(urn: string): string {
  const [, , kind = '', uuid = ''] = urn.split(':');
  return `/api/${pathPrefixes[kind] ?? path`${kind}/`}${path`${uuid}`}`;
}

/** The id of what a reference or a query's record points to. */
export function idBehind(
  kind: 'vapp' | 'vm' | 'vdc' | 'disk' | 'task' | 'network',
  reference: Element | undefined,
): string {
  return idIn(kind, attribute(reference, 'href') ?? '');
}

export function idIn(kind: string, href: string): string {
  return `urn:vcloud:${kind}:${href.replace(/^.*\/(vapp-|vm-)?/, '')}`;
}

export function internalDiskId(vmId: string, diskId: string): string {
  return `${vmId}/disk/${diskId}`;
}

const InVdc = z.object({ vdcId: z.string() });

/** Every deployment has stored its VDC from its admission on. */
export const pathOfVdc = (adapterState: AdapterData) => pathOf(InVdc.parse(adapterState).vdcId);
