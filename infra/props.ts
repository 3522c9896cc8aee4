import { Annotations, Fn } from 'aws-cdk-lib';
import { Certificate, type ICertificate } from 'aws-cdk-lib/aws-certificatemanager';
import { type ITable, Table } from 'aws-cdk-lib/aws-dynamodb';
import {
  type ISecurityGroup,
  type IVpc,
  type IVpcEndpoint,
  InterfaceVpcEndpoint,
  SecurityGroup,
  Subnet,
  type SubnetSelection,
  Vpc,
} from 'aws-cdk-lib/aws-ec2';
import { type IKey, Key } from 'aws-cdk-lib/aws-kms';
import { RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import type { Construct } from 'constructs';
import type { AwsSettings, VpcEndpointName } from '../model/aws.ts';

/** A prop that is left out is taken from `aws` in the configuration, and failing that has its default. */
export interface TenureProps {
  /** The path of `tenure.yaml`. A wrong one throws, with its lines. */
  readonly configFile: string;

  /**
   * Whether the API and the web console can be reached only through `vpc`, in which every function then runs.
   * @default false
   */
  readonly private?: boolean;

  /**
   * Where the functions that call platforms and channels run. Its subnets need a way to those, and to AWS's APIs.
   * @default - no VPC, so that only the internet can be reached
   */
  readonly vpc?: IVpc;

  /** @default - the VPC's private subnets */
  readonly vpcSubnets?: SubnetSelection;

  /** @default - one new group, which lets everything out and nothing in */
  readonly securityGroups?: ISecurityGroup[];

  /**
   * Which VPC endpoints to make: all that are needed, none, or those of them that are named.
   * @default - all in a private installation, and otherwise none
   */
  readonly vpcEndpoints?: boolean | VpcEndpointName[];

  /**
   * Your own endpoint for execute-api, as the way in to a private installation.
   * @default - a new one or, if none is to be made, any in `vpc`
   */
  readonly apiEndpoint?: IVpcEndpoint;

  /**
   * The address ranges that may call a private installation, through the VPC endpoint that the stack makes.
   * @default - the private ranges, so whatever has a route to the VPC
   */
  readonly allowFrom?: string[];

  /**
   * Your own keys that the secrets in the configuration are encrypted with.
   * @default - none, which suits secrets under `aws/secretsmanager`
   */
  readonly secretKeys?: IKey[];

  /**
   * Where alarms go. Its policy must let CloudWatch publish.
   * @default - a new topic
   */
  readonly alarmTopic?: ITopic;

  /** Addresses to subscribe to that topic. */
  readonly alarmEmails?: string[];

  /** @default RetentionDays.THREE_MONTHS */
  readonly logRetention?: RetentionDays;

  /**
   * What each way into the API takes, from all callers together. Bursts may be twice this.
   * @default 100
   */
  readonly requestsPerSecond?: number;

  /**
   * Whether to serve the web console. It also takes `oidc` in the configuration.
   * @default true
   */
  readonly webConsole?: boolean;

  /**
   * Your own name for the web console, with a certificate in us-east-1 or, if it is private, in the stack's region.
   * Its DNS record is yours to make.
   * @default - a name of AWS's
   */
  readonly consoleDomain?: { readonly name: string; readonly certificate: ICertificate };

  /**
   * A table that was restored from a backup, or kept from a deleted stack.
   * @default - a new table
   */
  readonly existingTable?: ITable;

  /**
   * The key that encrypted `existingTable`, if it was another stack's.
   * @default - a new key
   */
  readonly existingKey?: IKey;
}

export type Settings = TenureProps &
  Required<
    Pick<TenureProps, 'private' | 'vpcEndpoints' | 'logRetention' | 'requestsPerSecond' | 'webConsole'>
  >;

export function settingsOf(scope: Construct, props: TenureProps, aws: AwsSettings = {}): Settings {
  const keyAt = (id: string, arn: string) => Key.fromKeyArn(scope, id, arn);
  const endpointAt = (vpcEndpointId: string) =>
    InterfaceVpcEndpoint.fromInterfaceVpcEndpointAttributes(scope, 'ApiEndpoint', {
      vpcEndpointId,
      port: 443,
    });
  const { vpc, existingTable: table, existingKey: key, consoleDomain: domain } = aws;
  const isPrivate = props.private ?? aws.private ?? false;
  return {
    ...props,
    ...(vpc && !props.vpc && networkOf(scope, vpc, props)),
    private: isPrivate,
    vpcEndpoints: props.vpcEndpoints ?? vpc?.endpoints ?? isPrivate,
    apiEndpoint: props.apiEndpoint ?? (vpc?.apiEndpoint ? endpointAt(vpc.apiEndpoint) : undefined),
    allowFrom: props.allowFrom ?? vpc?.allowFrom,
    secretKeys: props.secretKeys ?? aws.secretKeys?.map((arn, index) => keyAt(`SecretKey${index}`, arn)),
    alarmEmails: props.alarmEmails ?? aws.alarmEmails,
    // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- The schema takes only this enum's values.
    logRetention: props.logRetention ?? aws.logRetentionDays ?? RetentionDays.THREE_MONTHS,
    requestsPerSecond: props.requestsPerSecond ?? aws.requestsPerSecond ?? 100,
    webConsole: props.webConsole ?? aws.webConsole ?? true,
    consoleDomain:
      props.consoleDomain ??
      (domain && {
        name: domain.name,
        certificate: Certificate.fromCertificateArn(scope, 'Certificate', domain.certificate),
      }),
    existingTable:
      props.existingTable ?? (table ? Table.fromTableName(scope, 'ExistingTable', table) : undefined),
    existingKey: props.existingKey ?? (key ? keyAt('ExistingKey', key) : undefined),
  };
}

/** From ids alone, so that synthesizing needs no look-up in the account. */
function networkOf(
  scope: Construct,
  { id, subnets, securityGroups }: NonNullable<AwsSettings['vpc']>,
  props: TenureProps,
) {
  Annotations.of(scope).acknowledgeWarning(
    '@aws-cdk/aws-ec2:noSubnetRouteTableId',
    'No route is read or added.',
  );
  return {
    vpc: Vpc.fromVpcAttributes(scope, 'Vpc', { vpcId: id, availabilityZones: [Fn.select(0, Fn.getAzs())] }),
    vpcSubnets: props.vpcSubnets ?? {
      subnets: [...new Set(subnets)].map((subnet) => Subnet.fromSubnetId(scope, subnet, subnet)),
    },
    ...(securityGroups &&
      !props.securityGroups && {
        securityGroups: [...new Set(securityGroups)].map((group) =>
          SecurityGroup.fromSecurityGroupId(scope, group, group, { mutable: false }),
        ),
      }),
  };
}
