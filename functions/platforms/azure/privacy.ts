import type { Privacy } from '../../../model/manifest.ts';

export const privacy: Privacy = {
  names: /\.(adminUsername|computerName|domainNameLabel|internalDnsNameLabel|caller)$/,
  secrets:
    /^(?!.*\.template\.).*\.((parameters|outputs)\..+\.(value|reference)|queryString|settings|protectedSettings|keyData|commandToExecute)(\.|$)|[ .]extensions\.(sub)?statuses\.message$/,
  freeText: /[ .]properties\.template\.|[ .]claims\./,
  namesInIds:
    /(?<=\/(?:virtualMachines|disks|snapshots|networkInterfaces|publicIPAddresses|deployments)\/)[^/?'"\s]+/gi,
  ownWords: /(\/(?:subscriptions|resourceGroups)\/|\/providers\/Microsoft\.\w+\/\w+)/i,
};
