import type { Privacy } from '../../../model/manifest.ts';

export const privacy: Privacy = {
  names:
    /[ .](VApp|Vm|vm|VmReference|VimServerRef|Disk|Owner|User|user|(Admin)?(VApp|VM|Disk)Record|\w+VAppParams|VmGeneralParams|SourcedItem\.Source|ResourceEntity)\.[nN]ame$|\.StartupSection\.Item\.id$|\.(objectName|containerName|cellName|vcName|[dD]nsSuffix|VirtualSystemIdentifier|VAppScopedLocalId|DomainName|DomainUserName)$/,
  secrets:
    /\.(CustomizationScript|MachineObjectOU)$|\.(Property(\.Value)?|ExtraConfig)\.value$|\.TypedValue\.Value$/,
  // A task can name a machine that is gone, or hidden, and that no other answer names.
  freeText: /[ .]Task\.(operation|Details)$|\.(operationFull|AppUrl)$|\/snapshots (values\.)?name$/,
};
