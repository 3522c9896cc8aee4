export const azureWays = [];
