// Looks up the subnets and the certificate that a configuration names, with this machine's AWS credentials.
import { checkServerIdentity, type PeerCertificate } from 'node:tls';
import { ACMClient, type CertificateDetail, DescribeCertificateCommand } from '@aws-sdk/client-acm';
import { DescribeSubnetsCommand, DescribeVpcAttributeCommand, EC2Client } from '@aws-sdk/client-ec2';
import type { AwsSettings } from '../../model/aws.ts';
import { type AnyFinding, failed, passed, skipped } from '../../model/checkup.ts';
import { messageOf } from '../../model/problem.ts';

type Vpc = NonNullable<AwsSettings['vpc']>;
type Domain = NonNullable<AwsSettings['consoleDomain']>;

const inTime = () => ({ abortSignal: AbortSignal.timeout(15_000) });

export function checkAwsSettings({ vpc, consoleDomain, private: isPrivate }: AwsSettings = {}) {
  // The SDK would otherwise end its search for credentials at the instance metadata address.
  process.env.AWS_EC2_METADATA_DISABLED ??= 'true';
  const unasked = (name: string) => (error: unknown) =>
    skipped(name, `AWS could not be asked: ${messageOf(error)}`);
  return Promise.all([
    ...(vpc ? [checkSubnets(vpc, vpc.endpoints ?? isPrivate ?? false).catch(unasked('subnets'))] : []),
    ...(consoleDomain ? [checkCertificate(consoleDomain).catch(unasked('certificate'))] : []),
  ]);
}

async function checkSubnets({ id, subnets: ids }: Vpc, endpoints: boolean | string[]): Promise<AnyFinding> {
  const ec2 = new EC2Client();
  const fails = (detail: string, remedy: string) => failed('subnets', detail, remedy);
  // Asked for by id, one that is missing would hide the others.
  const filter = { Filters: [{ Name: 'subnet-id', Values: ids }] };
  const { Subnets: subnets = [] } = await ec2.send(new DescribeSubnetsCommand(filter), inTime());

  const missing = ids.filter((wanted) => !subnets.some(({ SubnetId }) => SubnetId === wanted));
  if (missing.length > 0)
    return fails(
      `This account has no ${missing.join(' and ')} in ${await ec2.config.region()}.`,
      'Correct aws.vpc.subnets, or use the profile and the region that you will deploy with.',
    );
  const stray = subnets.find(({ VpcId }) => VpcId !== id);
  if (stray)
    return fails(
      `${stray.SubnetId} is in ${stray.VpcId}, but aws.vpc.id is ${id}.`,
      'Correct aws.vpc.id or aws.vpc.subnets.',
    );
  const fine = passed('subnets', `${id} has ${ids.join(' and ')}.`);
  if (Array.isArray(endpoints) ? endpoints.length === 0 : !endpoints) return fine;

  for (const { AvailabilityZone: zone } of subnets) {
    const there = subnets.flatMap(({ SubnetId = '', AvailabilityZone }) =>
      AvailabilityZone === zone ? SubnetId : [],
    );
    if (there.length > 1)
      return fails(
        `${there.join(' and ')} are in the same zone, ${zone}.`,
        'Keep one: a VPC endpoint takes one subnet in a zone.',
      );
  }
  for (const Attribute of ['enableDnsSupport', 'enableDnsHostnames'] as const) {
    const found = await ec2.send(new DescribeVpcAttributeCommand({ VpcId: id, Attribute }), inTime());
    if (!(found.EnableDnsSupport ?? found.EnableDnsHostnames)?.Value)
      return fails(`${id} has ${Attribute} off.`, 'Turn it on, since the VPC endpoints have private DNS.');
  }
  return fine;
}

async function checkCertificate({ name, certificate: arn }: Domain): Promise<AnyFinding> {
  const acm = new ACMClient({ region: arn.split(':')[3] });
  const found = await acm
    .send(new DescribeCertificateCommand({ CertificateArn: arn }), inTime())
    .catch((error: unknown) => {
      if ((error as Error).name !== 'ResourceNotFoundException') throw error;
    });
  const fault = found?.Certificate ? faultOf(found.Certificate, name) : `This account has no ${arn}.`;
  return fault
    ? failed(
        'certificate',
        fault,
        `Set aws.consoleDomain.certificate to one that has been issued for ${name}.`,
      )
    : passed('certificate', `The certificate has been issued, and covers ${name}.`);
}

function faultOf({ Status, SubjectAlternativeNames: names = [] }: CertificateDetail, name: string) {
  if (Status !== 'ISSUED') return `The certificate’s status is ${Status}.`;
  const subjectaltname = names.map((each) => `DNS:${each}`).join(', ');
  const mismatch = checkServerIdentity(name, { subjectaltname } as PeerCertificate);
  return mismatch && `The certificate is for ${names.join(' and ')}, which does not cover ${name}.`;
}
