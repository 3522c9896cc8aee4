// `tenure doctor --config`, as it is built, against moto's EC2 and Certificate Manager.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { ACMClient, ImportCertificateCommand, RequestCertificateCommand } from '@aws-sdk/client-acm';
import { CreateSubnetCommand, CreateVpcCommand, EC2Client } from '@aws-sdk/client-ec2';
import { generate } from 'selfsigned';
import { written } from '../support/stack/synthesized.ts';
import { Account } from './account.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'tenure-moto-'));
const account = new Account(folder);
const endpoints = {
  vra8: { platform: 'vra8', url: 'https://vra.example.com', credentials: { secret: 'tenure/vra8' } },
};
const region = 'us-east-1';
const settings = () => ({
  region,
  endpoint: account.address,
  credentials: { accessKeyId: 'dummy', secretAccessKey: 'dummy' },
});

beforeAll(() => account.start());
afterAll(async () => {
  await account.stop();
  rmSync(folder, { recursive: true });
});

/** The exit code and the one finding. */
async function doctor(aws, more = {}) {
  const env = { ...account.environment, AWS_REGION: region, AWS_ENDPOINT_URL: account.address, ...more };
  const args = ['dist/tenure.js', 'doctor', '--json', '--config', written({ endpoints, aws })];
  const { code = 0, stdout } = await promisify(execFile)(process.execPath, args, { env }).catch(
    (failure) => failure,
  );
  const [{ status, detail }] = JSON.parse(stdout).checks;
  return `${code} ${status}: ${detail}`;
}

test('it names a subnet that is missing, in another VPC or in another’s zone, and a VPC with no host names', async () => {
  const ec2 = new EC2Client(settings());
  const good = await account.defaultVpc();
  const { VpcId: id } = (await ec2.send(new CreateVpcCommand({ CidrBlock: '10.9.0.0/16' }))).Vpc;
  const subnet = async (CidrBlock) =>
    (await ec2.send(new CreateSubnetCommand({ VpcId: id, CidrBlock, AvailabilityZone: `${region}a` }))).Subnet
      .SubnetId;
  const twins = [await subnet('10.9.1.0/24'), await subnet('10.9.2.0/24')];

  const found = await Promise.all([
    doctor({ private: true, vpc: good }),
    doctor({ vpc: { ...good, subnets: [...good.subnets, 'subnet-0123abcd'] } }),
    doctor({ vpc: { ...good, subnets: [twins[0]] } }),
    doctor({ private: true, vpc: { id, subnets: twins } }),
    doctor({ vpc: { id, subnets: twins } }),
    doctor({ private: true, vpc: { id, subnets: [twins[0]] } }),
    doctor({ vpc: good }, { AWS_ACCESS_KEY_ID: undefined }),
  ]);

  expect(found).toEqual([
    `0 passed: ${good.id} has ${good.subnets.join(' and ')}.`,
    '1 failed: This account has no subnet-0123abcd in us-east-1.',
    `1 failed: ${twins[0]} is in ${id}, but aws.vpc.id is ${good.id}.`,
    `1 failed: ${twins.join(' and ')} are in the same zone, us-east-1a.`,
    `0 passed: ${id} has ${twins.join(' and ')}.`,
    `1 failed: ${id} has enableDnsHostnames off.`,
    expect.stringMatching(/^0 skipped: AWS could not be asked: .*credentials/),
  ]);
});

test('it names a certificate that is missing, not issued yet, or for another name', async () => {
  const acm = new ACMClient(settings());
  const extensions = [{ name: 'subjectAltName', altNames: [{ type: 2, value: '*.example.com' }] }];
  const pem = await generate([{ name: 'commonName', value: '*.example.com' }], {
    algorithm: 'sha256',
    extensions,
  });
  const { CertificateArn: issued } = await acm.send(
    new ImportCertificateCommand({
      Certificate: Buffer.from(pem.cert),
      PrivateKey: Buffer.from(pem.private),
    }),
  );
  const { CertificateArn: pending } = await acm.send(
    new RequestCertificateCommand({ DomainName: 'vms.example.com' }),
  );
  const check = (name, certificate) => doctor({ consoleDomain: { name, certificate } });

  const found = await Promise.all([
    check('vms.example.com', issued),
    check('vms.corp.example.com', issued),
    check('vms.example.com', pending),
    check('vms.example.com', `${issued}0`),
  ]);

  expect(found).toEqual([
    '0 passed: The certificate has been issued, and covers vms.example.com.',
    '1 failed: The certificate is for *.example.com, which does not cover vms.corp.example.com.',
    '1 failed: The certificate’s status is PENDING_VALIDATION.',
    `1 failed: This account has no ${issued}0.`,
  ]);
});
