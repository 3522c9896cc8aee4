import type { Privacy } from '../../../model/manifest.ts';

/** Custom properties are mixed in with vRA's own, so any that is not known to be harmless counts as an input. */
const ownData =
  String.raw`Component|Machine(Status|Type|CPU|Memory|Storage)|DISK_[A-Z_]+|NETWORK_[A-Z_]+|SNAPSHOT_(?!DESC)[A-Z_]+|` +
  'ip_address|cpu|memory|storage|provider-operationId';
/** These are vRA's own on a disk, and could be anything on a machine. */
const ofDisk = String.raw`disks\.(.*\.)?(data|entries)\.(label|externalId|type|classId|id|size|capacity)`;
/** Every value is wrapped in fields that say what kind it is. */
const wrapping = String.raw`\.(classId|componentTypeId|componentId|typeFilter|elementTypeId)|\.(value|items)\.(type|id)|\.provider-SnapshotReference\.(value\.)?(type|id|label)`;

export const privacy: Privacy = {
  names:
    /\/(resources|resourceViews)(\/[^/]+)? (content\.)?name$|(MachineName|Hostname|requestor)(\.value\.value)?$|[ .](owners(\.ref|\.value)?|principalId\.(name|domain)|requestedFor|(parentR|r)esourceRef\.label)$/,
  secrets: new RegExp(
    String.raw`\/tokens id$|^(?!.*(((data|entries)\.(${ownData})|${ofDisk})(\.value\.value)?|${wrapping})$).*[ .](data|entries)\.`,
  ),
  ownWords: /(\/(?:catalog-service\/api\/consumer|identity\/api)\/\w+|\bInfrastructure\.[\w.]+)/,
};
