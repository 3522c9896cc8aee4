import { functions, nag } from '../support/stack/template.ts';

test('the stack passes the AWS Solutions rules of cdk-nag', () => {
  expect(nag.violations).toEqual([]);
});

test('only these rules have exceptions, each with a reason, and a wildcard is excused only by name', () => {
  const rules = nag.exceptions.map(([id]) =>
    /AwsSolutions-(.*)/
      .exec(id)[1]
      .replace(/\[.*:execution:.*\]/, '[executions]')
      .replace(/\[.*:ses:.*\]/, '[email]')
      .replace(/\[.*(s3:|ConsoleBucket).*\]/, '[upload]'),
  );

  expect(new Set(rules)).toEqual(
    new Set([
      'APIG4',
      'CFR1',
      'CFR2',
      'CFR3',
      'CFR4',
      'L1',
      'IAM5[email]',
      'IAM5[executions]',
      'IAM5[Resource::*]',
      'IAM5[upload]',
      'S1',
      'SF1',
      'SF2',
      'SQS3',
    ]),
  );
  for (const [, reason] of nag.exceptions) expect(reason).toMatch(/^[A-Z].{30,}\.$/);
});

test('the only calls that may name every resource are those that read the account’s limits', () => {
  const everywhere = Object.values(functions).flatMap(({ grants }) =>
    grants.filter(({ resource }) => resource === '*'),
  );

  expect(everywhere.map(({ action }) => action)).toEqual(['lambda:GetAccountSettings', 'ses:GetAccount']);
});
