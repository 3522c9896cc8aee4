import type { Privacy } from '../../../model/manifest.ts';

export const privacy: Privacy = {
  names:
    /[ .](VApp|Vm|vm|Disk|Owner|User|user|(Admin)?(VApp|VM|Disk)Record|\w+VAppParams|VmGeneralParams|SourcedItem\.Source|ResourceEntity)\.[nN]ame$|\.(objectName|containerName|VirtualSystemIdentifier|VAppScopedLocalId|DomainName|DomainUserName)$/,
  secrets:
    /\.(CustomizationScript|MachineObjectOU)$|\.(Property(\.Value)?|ExtraConfig)\.value$|\.TypedValue\.Value$/,
};
