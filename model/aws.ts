import * as z from 'zod';
import { Flag, wholeNumber } from './fields.ts';
import { EmailAddress } from './notices.ts';

const idOf = (kind: string) =>
  z
    .string()
    .regex(new RegExp(`^${kind}-[0-9a-f]{8,17}$`), `Must be an id such as ${kind}-0123456789abcdef0.`);

/** An alias will not do, since IAM grants on a key only by this. */
const KeyArn = z
  .string()
  .regex(
    /^arn:[\w-]+:kms:[\w-]+:\d{12}:key\/[\w-]+$/,
    'Must be a key’s ARN, such as arn:aws:kms:REGION:ACCOUNT:key/ID.',
  );

/** The periods that CloudWatch Logs takes. */
const retentionDays = [
  1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653,
];

/** The services that the functions call, by the names of their VPC endpoints. */
export const awsServices = {
  dynamodb: 'DynamoDB',
  states: 'Step Functions',
  events: 'EventBridge',
  kms: 'KMS',
  lambda: 'Lambda',
  secretsmanager: 'Secrets Manager',
  sqs: 'SQS',
  sts: 'STS',
  email: 'SES',
};
export type AwsService = keyof typeof awsServices;

/** The last is the way in to a private API. */
const VpcEndpointName = z.enum([...(Object.keys(awsServices) as AwsService[]), 'execute-api']);
export type VpcEndpointName = z.infer<typeof VpcEndpointName>;

const AddressRange = z
  .cidrv4('Must be a range such as 10.20.0.0/16.')
  .refine((range) => !range.endsWith('/0'), 'Must name your own networks, and not every address.');

/** The `aws` of the configuration. */
export const AwsSettings = z.strictObject({
  private: Flag.optional(),
  stackName: z
    .string()
    .regex(
      /^[A-Za-z][A-Za-z0-9-]{0,49}$/,
      'Must be a letter, and then at most 49 letters, digits or hyphens.',
    )
    .optional(),
  vpc: z
    .strictObject({
      id: idOf('vpc'),
      subnets: z.array(idOf('subnet')).min(1).max(16),
      securityGroups: z.array(idOf('sg')).min(1).max(5).optional(),
      /** Which VPC endpoints the stack makes. By default all in a private installation, and otherwise none. */
      endpoints: z
        .union([Flag, z.array(VpcEndpointName)], {
          error: `Must be true, false, or a list of some of ${VpcEndpointName.options.join(', ')}.`,
        })
        .optional(),
      /** Your own endpoint for execute-api. */
      apiEndpoint: idOf('vpce').optional(),
      allowFrom: z.array(AddressRange).min(1).max(50).optional(),
    })
    .optional(),
  secretKeys: z.array(KeyArn).optional(),
  alarmEmails: z.array(EmailAddress).optional(),
  logRetentionDays: z
    .int()
    .refine((days) => retentionDays.includes(days), `Must be one of ${retentionDays.join(', ')}.`)
    .optional(),
  requestsPerSecond: wholeNumber(1, 2500).optional(),
  webConsole: Flag.optional(),
  consoleDomain: z
    .strictObject({
      name: z.hostname('Must be a host name such as tenure.example.com.'),
      certificate: z
        .string()
        .regex(
          /^arn:[\w-]+:acm:[\w-]+:\d{12}:certificate\/[\w-]+$/,
          'Must be a certificate’s ARN, such as arn:aws:acm:REGION:ACCOUNT:certificate/ID.',
        ),
    })
    .optional(),
  existingTable: z
    .string()
    .regex(/^[\w.-]{3,255}$/, 'Must be a table’s name.')
    .optional(),
  existingKey: KeyArn.optional(),
});
export type AwsSettings = z.infer<typeof AwsSettings>;
