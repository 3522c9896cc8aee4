import type { Privacy } from '../../../model/manifest.ts';

/** Custom properties are mixed in with vRA's own, so any that is not known to be harmless counts as an input. */
const ownData =
  String.raw`Component|Machine(Status|Type|CPU|Memory|Storage)|DISK_[A-Z_]+|NETWORK_[A-Z_]+|SNAPSHOT_[A-Z_]+|` +
  'ip_address|label|externalId|type|classId|id|cpu|memory|storage|size|capacity|provider-operationId';
/** Every value is wrapped in fields that say what kind it is. */
const wrapping = String.raw`\.(classId|componentTypeId|componentId|typeFilter|elementTypeId)|\.(value|items|provider-SnapshotReference)\.(type|id|label)`;

export const privacy: Privacy = {
  names:
    /\/(resources|resourceViews)(\/[^/]+)? (content\.)?name$|(MachineName|Hostname|requestor)(\.value\.value)?$|[ .](owners(\.ref|\.value)?|requestedFor|(parentR|r)esourceRef\.label)$/,
  secrets: new RegExp(
    String.raw`\/tokens id$|^(?!.*((data|entries)\.(${ownData})(\.value\.value)?|${wrapping})$).*[ .](data|entries)\.`,
  ),
};
