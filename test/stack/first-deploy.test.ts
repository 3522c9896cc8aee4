// What a failed first deploy leaves, and what a second region would meet.
import { resources, resourcesOf } from '../support/stack/template.ts';

test('a rollback leaves only the table, which has no fixed name, and never tries to delete what is protected', () => {
  const left = resources.filter(({ DeletionPolicy }) => DeletionPolicy === 'Retain');
  const isProtected = ({ Properties }) => Properties?.DeletionProtectionEnabled;

  expect(left.map(({ Type }) => Type)).toEqual(['AWS::DynamoDB::Table']);
  expect(left[0].Properties.TableName).toBeUndefined();
  expect(resources.filter(isProtected)).toEqual(left);
});

test('the logs still outlive a stack that is deleted', () => {
  for (const { DeletionPolicy } of resourcesOf('Logs::LogGroup'))
    expect(DeletionPolicy).toBe('RetainExceptOnCreate');
});

test('each name that is the account’s in all regions has the region in it, or is left to CloudFormation', () => {
  const names = resources
    .filter(({ Type }) => /::(CloudFront|IAM::Role|S3::Bucket$|CloudWatch::Dashboard)/.test(Type))
    .flatMap(({ Properties: { Name, RoleName, BucketName, DashboardName, ...rest } }) => [
      ...[Name, RoleName, BucketName, DashboardName],
      ...Object.values(rest).map((config) => config.Name),
    ])
    .filter(Boolean);

  expect(names).toEqual(Array(3).fill(expect.stringContaining('eu-west-1')));
});
