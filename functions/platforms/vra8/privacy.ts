import type { Privacy } from '../../../model/manifest.ts';

/** Custom properties are mixed in with vRA's own, so any that is not known to be harmless counts as an input. */
const ownProperties =
  'id|type|status|name|resourceName|resourceLink|componentType|powerState|address|region|zone|cpuCount|coreCount|' +
  'totalMemoryMB|memoryInMB|capacityGb|bootOrder|hasSnapshots|networks|storage|attachedDisks|tags';

export const privacy: Privacy = {
  names:
    /^(?!DELETE).*\/(machines|block-devices|deployments|resources)(\/[^/]+)? (content\.|resources\.)*name$|inputs\.name$|(resource|deployment)Name$/,
  secrets: new RegExp(
    String.raw`[ .](inputs|outputs|bootConfig)\.(?!(diskId|selectDisk|snapshotId)$)|\.default(\.|$)|(?<!schema\..*|\/actions.*|\/inputs-schema.*)[ .](custom|old|new)?properties\.(?!(${ownProperties})(\.|$))`,
    'i',
  ),
  freeText: /\/blueprints.* (content\.)?content$/,
};
