// Drives the simulator with Azure's own SDKs, and prints what they made of it. It is a process of its own,
// because the credential can be told to trust a certificate only through NODE_EXTRA_CA_CERTS.
import { ComputeManagementClient } from '@azure/arm-compute';
import { ResourceManagementClient } from '@azure/arm-resources';
import { ClientSecretCredential } from '@azure/identity';

const { url, tenant, subscription, clientId, clientSecret, template } = JSON.parse(process.argv[2]);
const credential = new ClientSecretCredential(tenant, clientId, clientSecret, {
  authorityHost: url,
  disableInstanceDiscovery: true,
});
const { deployments, deploymentOperations } = new ResourceManagementClient(credential, subscription, {
  endpoint: url,
});
const { virtualMachines, disks, snapshots } = new ComputeManagementClient(credential, subscription, {
  endpoint: url,
});
const [group, soon] = ['Sandbox', { updateIntervalInMs: 20 }];
const deployment = { properties: { mode: 'Incremental', template } };

const whatIf = await deployments.beginWhatIfAndWait(group, 'trial', deployment, soon);
const deployed = await deployments.beginCreateOrUpdateAndWait(group, 'trial', deployment, soon);
const made = [];
for await (const { properties } of deploymentOperations.list(group, 'trial'))
  if (properties.targetResource) made.push(properties.targetResource.resourceName);

await virtualMachines.beginDeallocateAndWait(group, 'web', soon);
const resized = await virtualMachines.beginUpdateAndWait(
  group,
  'web',
  { hardwareProfile: { vmSize: 'Standard_F4s_v2' } },
  soon,
);
const { location } = resized;
const disk = await disks.beginCreateOrUpdateAndWait(
  group,
  'data',
  { location, creationData: { createOption: 'Empty' }, diskSizeGB: 8 },
  soon,
);
await virtualMachines.beginAttachDetachDataDisksAndWait(
  group,
  'web',
  { dataDisksToAttach: [{ diskId: disk.id }] },
  soon,
);
const creationData = { createOption: 'Copy', sourceResourceId: disk.id };
const snapshot = await snapshots.beginCreateOrUpdateAndWait(group, 'copy', { location, creationData }, soon);
const { statuses } = await virtualMachines.instanceView(group, 'web');
const refusal = await disks.beginDeleteAndWait(group, 'data', soon).catch(({ code }) => code);
await virtualMachines.beginDeleteAndWait(group, 'web', soon);
await deployments.beginDeleteAndWait(group, 'trial', soon);

console.log(
  JSON.stringify({
    changes: whatIf.changes.map(({ changeType }) => changeType),
    state: deployed.properties.provisioningState,
    made,
    size: resized.hardwareProfile.vmSize,
    snapshotGb: snapshot.diskSizeGB,
    power: statuses.at(-1).code,
    refusal,
  }),
);
