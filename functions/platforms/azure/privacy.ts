import type { Privacy } from '../../../model/manifest.ts';

export const privacy: Privacy = {
  names: /\.(adminUsername|computerName|domainNameLabel|caller)$/,
  secrets:
    /^(?!.*\.template\.).*\.((parameters|outputs)\.[^.]+\.(value|reference)|settings|protectedSettings|keyData|commandToExecute)(\.|$)/,
  freeText: /[ .]properties\.template\.|[ .]claims\./,
  namesInIds:
    /(?<=\/(?:virtualMachines|disks|snapshots|networkInterfaces|publicIPAddresses|deployments)\/)[^/?'"\s]+/gi,
  ownWords: /(\/(?:subscriptions|resourceGroups)\/|\/providers\/Microsoft\.\w+\/\w+)/i,
};
