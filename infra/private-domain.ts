// A name of the company's own for a private installation's web console.
import {
  CfnBasePathMappingV2,
  CfnDomainNameAccessAssociation,
  CfnDomainNameV2,
  type RestApi,
} from 'aws-cdk-lib/aws-apigateway';
import type { Construct } from 'constructs';
import type { Network } from './network.ts';
import { onlyFrom } from './private-policy.ts';
import type { Settings } from './props.ts';

export function addPrivateDomain(
  scope: Construct,
  api: RestApi,
  { name, certificate }: NonNullable<Settings['consoleDomain']>,
  network: Network,
): void {
  if (!network.apiEndpoint)
    throw new Error('A private consoleDomain needs apiEndpoint, or a new endpoint for execute-api.');
  const { attrDomainNameArn: domainNameArn } = new CfnDomainNameV2(scope, 'Domain', {
    domainName: name,
    certificateArn: certificate.certificateArn,
    endpointConfiguration: { types: ['PRIVATE'] },
    securityPolicy: 'TLS_1_2',
    // A call needs both this policy and the API's own, which says who may call what.
    policy: onlyFrom(network, ['execute-api:/*']),
  });
  new CfnBasePathMappingV2(scope, 'DomainMapping', {
    domainNameArn,
    restApiId: api.restApiId,
    stage: api.deploymentStage.stageName,
  });
  new CfnDomainNameAccessAssociation(scope, 'DomainAccess', {
    domainNameArn,
    accessAssociationSourceType: 'VPCE',
    accessAssociationSource: network.apiEndpoint.vpcEndpointId,
  });
}
