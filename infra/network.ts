// Where in a VPC the functions run, and the VPC endpoints that lead from there to AWS, and in to a private API.
import { Fn } from 'aws-cdk-lib';
import {
  InterfaceVpcEndpoint,
  InterfaceVpcEndpointAwsService,
  type ISecurityGroup,
  type IVpc,
  type IVpcEndpoint,
  Peer,
  Port,
  SecurityGroup,
  type SubnetSelection,
} from 'aws-cdk-lib/aws-ec2';
import type { Construct } from 'constructs';
import type { VpcEndpointName } from '../model/aws.ts';
import type { Config } from '../model/config.ts';
import { servicesCalledWith } from '../model/network.ts';
import type { Settings } from './props.ts';

const privateRanges = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10'];

/** DynamoDB's endpoint has no private DNS. The API's would take every public API's name from the whole VPC. */
const withoutPrivateDns: VpcEndpointName[] = ['dynamodb', 'execute-api'];

interface Placement {
  vpc: IVpc;
  vpcSubnets?: SubnetSelection;
  securityGroups: ISecurityGroup[];
}

export interface Network {
  placement: Placement;
  /** What a function there has to be told. */
  environment: Record<string, string>;
  /** Those that this stack makes. */
  endpoints: InterfaceVpcEndpoint[];
  /** The way in to a private API, and a name to point a domain at if it is ours. */
  apiEndpoint?: IVpcEndpoint;
  apiEndpointHost?: string;
}

export function endpointsToMake(config: Config, settings: Settings): VpcEndpointName[] {
  const { vpcEndpoints: wanted, apiEndpoint } = settings;
  const wayIn: VpcEndpointName[] = settings.private && !apiEndpoint ? ['execute-api'] : [];
  return [...servicesCalledWith(config), ...wayIn].filter((name) =>
    Array.isArray(wanted) ? wanted.includes(name) : wanted,
  );
}

export function addNetwork(scope: Construct, config: Config, settings: Settings): Network | undefined {
  const { vpc, vpcSubnets } = settings;
  if (!vpc) return undefined;
  // One group for all, so that a firewall needs one rule and Lambda shares its network interfaces.
  const securityGroups = settings.securityGroups ?? [
    new SecurityGroup(scope, 'SecurityGroup', { vpc, description: 'The functions of Tenure' }),
  ];
  const placement = { vpc, vpcSubnets, securityGroups };
  const made = addEndpoints(scope, endpointsToMake(config, settings), placement, settings.allowFrom);
  const [table, api] = [made.get('dynamodb'), made.get('execute-api')];
  return {
    placement,
    environment: table ? { AWS_ENDPOINT_URL_DYNAMODB: `https://${hostOf(table)}` } : {},
    endpoints: [...made.values()],
    apiEndpoint: settings.apiEndpoint ?? api,
    apiEndpointHost: api && hostOf(api),
  };
}

function addEndpoints(
  scope: Construct,
  names: VpcEndpointName[],
  placement: Placement,
  allowFrom?: string[],
) {
  const { vpc, vpcSubnets, securityGroups } = placement;
  const group = (id: string, description: string, ranges: string[]) => {
    const made = new SecurityGroup(scope, id, { vpc, description, allowAllOutbound: false });
    for (const range of new Set(ranges)) made.addIngressRule(Peer.ipv4(range), Port.HTTPS);
    return made;
  };
  let forServices: SecurityGroup | undefined;
  const groupFor = (name: VpcEndpointName) => {
    if (name === 'execute-api') return group('Callers', 'Who may call Tenure', allowFrom ?? privateRanges);
    if (forServices) return forServices;
    // Private DNS sends everything in the VPC to these, so a group for the functions alone would cut the rest off.
    forServices = group('AwsCallers', 'Who may call AWS through the endpoints', [
      ...privateRanges,
      ...(allowFrom ?? []),
    ]);
    for (const { securityGroupId } of securityGroups)
      forServices.addIngressRule(Peer.securityGroupId(securityGroupId), Port.HTTPS, 'The functions');
    return forServices;
  };

  return new Map(
    names.map((name) => [
      name,
      new InterfaceVpcEndpoint(scope, `Endpoint-${name}`, {
        vpc,
        subnets: vpcSubnets,
        service: new InterfaceVpcEndpointAwsService(name),
        privateDnsEnabled: !withoutPrivateDns.includes(name),
        securityGroups: [groupFor(name)],
        open: false,
      }),
    ]),
  );
}

/** Each entry is a hosted zone and a name, and the first is the regional one. */
function hostOf({ vpcEndpointDnsEntries }: InterfaceVpcEndpoint): string {
  return Fn.select(1, Fn.split(':', Fn.select(0, vpcEndpointDnsEntries)));
}
