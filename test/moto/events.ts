// The events that AWS sends to the functions, in full. moto has neither an HTTP API that runs nor a scheduler.
import { randomUUID } from 'node:crypto';

const ACCOUNT = '123456789012';
export const ADMIN_ROLE = `arn:aws:iam::${ACCOUNT}:role/PlatformTeam`;

/** Payload format 2.0, after the IAM authorizer has accepted someone who assumed the admin role. */
export function gatewayEvent(method, target, body) {
  const [proxy, query = ''] = target.slice(1).split('?');
  const [routeKey, path] = ['ANY /iam/v1/{proxy+}', `/iam/v1/${proxy}`];
  const domainName = 'a1b2c3d4e5.execute-api.us-east-1.amazonaws.com';
  return {
    version: '2.0',
    routeKey,
    rawPath: path,
    rawQueryString: query,
    headers: { host: domainName, 'user-agent': 'node', ...(body && { 'content-type': 'application/json' }) },
    ...(query && { queryStringParameters: Object.fromEntries(new URLSearchParams(query)) }),
    pathParameters: { proxy },
    requestContext: {
      accountId: ACCOUNT,
      apiId: 'a1b2c3d4e5',
      authorizer: {
        iam: {
          accessKey: 'dummy',
          accountId: ACCOUNT,
          callerId: 'AROAEXAMPLE:dana',
          cognitoIdentity: null,
          principalOrgId: null,
          userArn: `arn:aws:sts::${ACCOUNT}:assumed-role/PlatformTeam/dana`,
          userId: 'AROAEXAMPLE:dana',
        },
      },
      domainName,
      domainPrefix: 'a1b2c3d4e5',
      http: { method, path, protocol: 'HTTP/1.1', sourceIp: '192.0.2.1', userAgent: 'node' },
      requestId: randomUUID(),
      routeKey,
      stage: '$default',
      time: '07/Jan/2030:09:00:00 +0000',
      timeEpoch: Date.parse('2030-01-07T09:00:00Z'),
    },
    ...(body && { body: JSON.stringify(body) }),
    isBase64Encoded: false,
  };
}

export function scheduledEvent(ruleArn) {
  return {
    version: '0',
    id: randomUUID(),
    'detail-type': 'Scheduled Event',
    source: 'aws.events',
    account: ACCOUNT,
    time: new Date().toISOString().replace(/\.\d+/, ''),
    region: 'us-east-1',
    resources: [ruleArn],
    detail: {},
  };
}
