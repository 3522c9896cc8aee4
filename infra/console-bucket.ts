import { fileURLToPath } from 'node:url';
import { type CfnElement, RemovalPolicy, Stack, Validations } from 'aws-cdk-lib';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { BlockPublicAccess, Bucket, type IBucket } from 'aws-cdk-lib/aws-s3';
import { BucketDeployment, CacheControl, Source } from 'aws-cdk-lib/aws-s3-deployment';
import type { Construct } from 'constructs';
import { logGroup } from './log-group.ts';
import type { Settings } from './props.ts';

export const site = fileURLToPath(new URL('../dist/web', import.meta.url));

/** A private bucket that holds the console's files, and goes with the stack. */
export function consoleBucket(scope: Construct, { logRetention: retention }: Settings): IBucket {
  const bucket = new Bucket(scope, 'Bucket', {
    blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
    enforceSSL: true,
    removalPolicy: RemovalPolicy.DESTROY,
  });
  const logs = logGroup(scope, 'UploadLogs', retention);
  const role = new Role(scope, 'UploadRole', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
  logs.grantWrite(role);

  new BucketDeployment(scope, 'Upload', {
    sources: [Source.asset(site)],
    destinationBucket: bucket,
    // CloudFront and browsers then ask whether a file has changed, so an upgrade needs no invalidation.
    cacheControl: [CacheControl.noCache()],
    retainOnDelete: false,
    role,
    logGroup: logs,
  });

  Validations.of(bucket).acknowledge({
    id: 'AwsSolutions-S1',
    reason: 'It holds only the console’s public files, and only CloudFront reads it.',
  });
  excuseUploader(role, bucket);
  return bucket;
}

/** The CDK writes the function that uploads, and its policy. It runs only during a deploy. */
function excuseUploader(role: Role, bucket: Bucket): void {
  const stack = Stack.of(role);
  const { bootstrapQualifier = 'hnb659fds' } = stack.synthesizer;
  const wildcards = [
    ...['Abort', 'DeleteObject', 'GetBucket', 'GetObject', 'List'].map((verb) => `Action::s3:${verb}*`),
    `Resource::arn:<AWS::Partition>:s3:::cdk-${bootstrapQualifier}-assets-<AWS::AccountId>-<AWS::Region>/*`,
    `Resource::<${stack.getLogicalId(bucket.node.defaultChild as CfnElement)}.Arn>/*`,
  ];
  Validations.of(role).acknowledge(
    ...wildcards.map((wildcard) => ({
      id: `AwsSolutions-IAM5[${wildcard}]`,
      reason: 'The CDK’s uploader reads the CDK’s own assets, and writes only the console’s bucket.',
    })),
  );
  for (const uploader of stack.node.children.filter(({ node }) =>
    node.id.startsWith('Custom::CDKBucketDeployment'),
  ))
    Validations.of(uploader).acknowledge({
      id: 'AwsSolutions-L1',
      reason: 'The CDK chooses the runtime of its own uploader.',
    });
}
