import type { VApp } from './entities.ts';
import { link, section, timestamp } from './links.ts';
import { badRequest } from './refusal.ts';
import type { Vcd } from './state.ts';
import { fields, type Xml } from './xml.ts';

/** 0 is for ever, and so more than any limit. */
export function withinLimit(seconds: number | undefined, limit: number): number {
  if (seconds === undefined) return limit;
  if (seconds < 0 || (limit > 0 && (seconds === 0 || seconds > limit)))
    badRequest(`A lease of ${seconds} seconds is outside the organization's limit of ${limit}.`);
  return seconds;
}

/** A lease that is left out falls back to the organization's. */
export function readLeases({ switches }: Vcd, given: Xml | undefined) {
  return {
    runtimeLeaseSeconds: withinLimit(
      given?.integer('DeploymentLeaseInSeconds'),
      switches.runtimeLeaseSeconds,
    ),
    storageLeaseSeconds: withinLimit(given?.integer('StorageLeaseInSeconds'), switches.storageLeaseSeconds),
  };
}

export function leasesView(vapp: VApp): Xml {
  return section(
    'LeaseSettingsSection',
    vapp,
    link('edit', vapp, '/leaseSettingsSection/', 'leaseSettingsSection'),
    fields({
      DeploymentLeaseInSeconds: vapp.runtimeLeaseSeconds,
      StorageLeaseInSeconds: vapp.storageLeaseSeconds,
      [vapp.deployed ? 'DeploymentLeaseExpiration' : 'StorageLeaseExpiration']: timestamp(
        vapp.runningLease?.endsAt,
      ),
    }),
  );
}
