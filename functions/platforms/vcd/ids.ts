// An id is a URN, such as urn:vcloud:vm:<uuid>. Links are never followed as they come, since one could
// name another host: they are turned into ids, and ids into paths on the endpoint.
import * as z from 'zod';
import type { AdapterData } from '../../../model/observation.ts';
import { path } from '../http.ts';
import { all, attribute, type Element } from './xml.ts';

const pathPrefixes: Record<string, string> = {
  vapp: 'vApp/vapp-',
  vm: 'vApp/vm-',
  vapptemplate: 'vAppTemplate/vappTemplate-',
};

export function pathOf(urn: string): string {
  const [, , kind = '', uuid = ''] = urn.split(':');
  if (kind === 'vdcComputePolicy')
    return `/cloudapi/1.0.0/vdcComputePolicies/urn:vcloud:${kind}:${path`${uuid}`}`;
  return `/api/${pathPrefixes[kind] ?? path`${kind}/`}${path`${uuid}`}`;
}

/** The id of what a reference or a query's record points to. */
export function idBehind(
  kind:
    | 'vapp'
    | 'vm'
    | 'vdc'
    | 'disk'
    | 'task'
    | 'network'
    | 'org'
    | 'vapptemplate'
    | 'vdcComputePolicy'
    | 'vdcstorageProfile',
  reference: Element | undefined,
): string {
  return idIn(kind, attribute(reference, 'href') ?? attribute(reference, 'id') ?? '');
}

/** Of a vApp, a machine or a disk. The schema requires neither its id nor its address, and either will do. */
export function idOf(entity: Element): string {
  return (
    attribute(entity, 'id') ?? idIn(entity.localName?.toLowerCase() ?? '', attribute(entity, 'href') ?? '')
  );
}

/** Each once, however often it is listed. */
export function machinesIn(vApp: Element): Element[] {
  return [...new Map(all(vApp, 'Children/Vm').map((vm) => [idOf(vm), vm])).values()];
}

export function idIn(kind: string, href: string): string {
  return `urn:vcloud:${kind}:${href.replace(/^.*[/:](vapp-|vm-|vappTemplate-)?/, '')}`;
}

export function internalDiskId(vmId: string, diskId: string): string {
  return `${vmId}/disk/${diskId}`;
}

const InVdc = z.object({ vdcId: z.string() });

/** Every deployment has stored its VDC from its admission on. */
export const vdcIdOf = (adapterState: AdapterData) => InVdc.parse(adapterState).vdcId;
export const pathOfVdc = (adapterState: AdapterData) => pathOf(vdcIdOf(adapterState));
