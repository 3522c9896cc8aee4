import { SESv2Client } from '@aws-sdk/client-sesv2';
import { SQSClient } from '@aws-sdk/client-sqs';
import { notifyHandler } from '../notify.ts';
import { clientSettings, lambdaHost } from '../on-lambda.ts';

export const handler = notifyHandler(lambdaHost(), {
  ses: new SESv2Client(clientSettings),
  sqs: new SQSClient(clientSettings),
});
