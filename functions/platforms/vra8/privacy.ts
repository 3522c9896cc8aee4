import type { Privacy } from '../../../model/manifest.ts';

/** Custom properties are mixed in with vRA's own, so any that is not known to be harmless counts as an input. */
const ownCounts = 'cpuCount|coreCount|totalMemoryMB|memoryInMB|capacityGb|bootOrder|hasSnapshots';
const ownProperties = [
  ownCounts,
  'id|type|status|resourceLink|componentType|powerState|address|region|zone',
  String.raw`networks\.(id|name|address|ipv6Addresses|network|assignment)`,
  String.raw`storage\.disks\.(name|type|capacityGb|bootOrder|deviceName|resourceLink)`,
  String.raw`attachedDisks\.source|tags\..*`,
].join('|');
/** Here `properties` are the fields of a form. */
const inSchema = String.raw`schema(\..*)?|\/actions.*|\/inputs-schema.*`;
const picksById = 'diskId|selectDisk|snapshotId';

export const privacy: Privacy = {
  names:
    /^(?!DELETE).*\/(machines|block-devices|deployments|resources)(\/[^/]+)? (content\.|resources\.)*name$|[ .](inputs|properties|(custom|old|new)Properties)\.name$|(resource|deployment)Name$/,
  secrets: new RegExp(
    [
      String.raw`[ .](inputs|outputs|bootConfig)\.(?!(${picksById})$)`,
      String.raw`\.default(\.|$)`,
      String.raw`[ .]customProperties\.(?!(${ownCounts})$)`,
      String.raw`[ .](old|new)?properties\.(?<!(${inSchema})[ .]properties\.)(?!(${ownProperties})$)`,
    ].join('|'),
    'i',
  ),
  freeText: new RegExp(
    String.raw`\/blueprint.* (content\.)?content$|\/tags content\..*\.value$|(?<!${picksById}|\.Resize .*)\.(enum|oneOf\.(title|const))$`,
  ),
  ownWords:
    /(\/(?:iaas|deployment|catalog|blueprint|project-service)\/api\/[a-z-]+|\b(?:Cloud|Deployment)\.[\w.]+)/,
};
