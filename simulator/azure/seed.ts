export const tenant = '7c1f0a52-3b6e-4d19-9a84-5e2d6c0b7f31';
export const subscriptionId = '2f9d4c68-81a7-4e35-b0c2-6d7e3a915b40';
export const subscription = `/subscriptions/${subscriptionId}`;
export const application = {
  clientId: 'a3e85d17-64c9-4b02-8f7a-1c9b0e4d2a66',
  clientSecret: 'simulated-secret',
};
export const location = 'westeurope';
export const groups = ['Sandbox', 'Network'];

export const sharedNetwork = {
  id: `${subscription}/resourceGroups/Sandbox/providers/Microsoft.Network/virtualNetworks/shared-vnet`,
  properties: {
    addressSpace: { addressPrefixes: ['10.0.0.0/16'] },
    subnets: ['mgmt', 'external', 'internal'].map((name, index) => ({
      name,
      properties: { addressPrefix: `10.0.${index + 1}.0/24` },
    })),
  },
};

/** Cores and memory in MB. */
const sizeTable: Record<string, [number, number]> = {
  A1: [1, 1792],
  A2: [2, 3584],
  A3: [4, 7168],
  A4: [8, 14_336],
  B1s: [1, 1024],
  B1ms: [1, 2048],
  B2s: [2, 4096],
  B2ms: [2, 8192],
  B4ms: [4, 16_384],
  DS1_v2: [1, 3584],
  DS2_v2: [2, 7168],
  DS3_v2: [4, 14_336],
  DS4_v2: [8, 28_672],
  D2s_v3: [2, 8192],
  D4s_v3: [4, 16_384],
  D8s_v3: [8, 32_768],
  D8s_v4: [8, 32_768],
  D2s_v5: [2, 8192],
  D4s_v5: [4, 16_384],
  D8s_v5: [8, 32_768],
  D4ls_v5: [4, 8192],
  E2s_v5: [2, 16_384],
  F2s_v2: [2, 4096],
  F4s_v2: [4, 8192],
  F8s_v2: [8, 16_384],
  D16_v3: [16, 65_536],
  D16ps_v5: [16, 65_536],
  D16ds_v6: [16, 65_536],
};

export const sizes = Object.entries(sizeTable).map(([name, [numberOfCores, memoryInMB]]) => ({
  name: `Standard_${name}`,
  numberOfCores,
  memoryInMB,
  maxDataDiskCount: Math.max(4, 2 * numberOfCores),
}));

/** A machine moves to a size on other hardware only while it is deallocated. */
export function hardwareOf(size: string): string {
  return /^Standard_([EF])/i.exec(size)?.[1]?.toUpperCase() ?? 'general';
}

/** The types that are served, and each provider's versions, the newest first. */
export const providers: Record<string, { versions: string[]; types: string[] }> = {
  'Microsoft.Compute': {
    versions: ['2026-03-01', '2025-04-01'],
    types: [
      'virtualMachines',
      'virtualMachineScaleSets',
      'virtualMachines/extensions',
      'disks',
      'snapshots',
      'availabilitySets',
      'images',
    ],
  },
  'Microsoft.Network': {
    versions: ['2025-05-01-preview', '2024-05-01', '2023-11-01'],
    types: [
      'virtualNetworks',
      'networkInterfaces',
      'publicIPAddresses',
      'networkSecurityGroups',
      'routeTables',
      'loadBalancers',
      'natGateways',
      'publicIPPrefixes',
      'applicationSecurityGroups',
      'trafficManagerProfiles',
    ],
  },
  'Microsoft.Storage': { versions: ['2024-01-01', '2023-05-01'], types: ['storageAccounts'] },
  'Microsoft.KeyVault': { versions: ['2023-07-01'], types: ['vaults', 'vaults/accessPolicies'] },
  'Microsoft.Insights': { versions: ['2021-05-01-preview', '2016-09-01'], types: ['diagnosticSettings'] },
  'Microsoft.Authorization': { versions: ['2022-04-01', '2020-05-01'], types: ['locks', 'roleAssignments'] },
  'Microsoft.DevTestLab': { versions: ['2018-09-15'], types: ['schedules'] },
  'Microsoft.ManagedIdentity': { versions: ['2023-01-31'], types: ['userAssignedIdentities'] },
  'Microsoft.Resources': { versions: ['2025-04-01'], types: ['deployments'] },
};
