// What the simulated vRA starts with.
import { appliance, linuxServer, type Template, webFarm } from './templates.ts';

const fixedId = (number: number) => `5eed0000-0000-4000-8000-${String(number).padStart(12, '0')}`;

export const orgId = fixedId(1);
export const orgName = 'acme';
export const externalRegionId = 'Datacenter:datacenter-1';
export const installedAt = Date.UTC(2024, 0, 1);

export const accounts = {
  tenure: { username: 'svc-tenure', password: 'simulated-password' },
  colleague: { username: 'configadmin', password: 'another-simulated-password' },
};

/** A refresh token for `accounts.tenure`, as made in the console. */
export const apiToken = 'simulated-api-token';
export const systemUser = 'system-user';

const sandbox = { id: fixedId(2), name: 'Sandbox' };
const production = { id: fixedId(3), name: 'Production' };
export const projects = [sandbox, production];

export const images = [{ id: fixedId(4), name: 'ubuntu' }];
export const flavors = [
  { name: 'small', cpus: 1, memoryMb: 2048 },
  { name: 'medium', cpus: 2, memoryMb: 4096 },
  { name: 'large', cpus: 4, memoryMb: 8192 },
];
export const lan = { id: fixedId(5), name: 'lan', cidr: '10.20.0.0/16', prefix: '10.20.' };

export const east = {
  id: fixedId(6),
  name: 'East',
  externalRegionId,
  tags: [{ key: 'site', value: 'east' }],
};
/** Its network and one of its flavors have the same names as the first region's, and are not the same. */
export const west = {
  id: fixedId(7),
  name: 'West',
  externalRegionId: 'Datacenter:datacenter-2',
  tags: [{ key: 'site', value: 'west' }],
};
export const westernLanId = fixedId(8);
export const westernFlavors = flavors.map((flavor) =>
  flavor.name === 'small' ? { ...flavor, memoryMb: 1024 } : flavor,
);

export interface CatalogItem extends Template {
  id: string;
  projectIds: string[];
}

export interface Blueprint extends Template {
  id: string;
  projectId: string;
}

export const blueprints: Blueprint[] = [linuxServer, webFarm, appliance].map((template, index) => ({
  ...template,
  id: fixedId(200 + index),
  projectId: sandbox.id,
}));

/** Enough to pass a default page, with one name inside another and one in two projects. */
export const catalog: CatalogItem[] = [
  ...Array.from({ length: 20 }, (_, index) => ({ ...appliance, name: `Appliance ${index + 1}` })),
  { ...webFarm, name: 'TEST Linux Server' },
  { ...linuxServer, projectIds: [production.id] },
  linuxServer,
  webFarm,
].map((item, index) => ({ projectIds: [sandbox.id], ...item, id: fixedId(100 + index) }));
