import { runInNewContext } from 'node:vm';
import { functions, resourcesOf } from '../support/stack/template.ts';
import { startTenure } from '../support/tenure.ts';

const [
  {
    id,
    Properties: { DistributionConfig: distribution },
  },
] = resourcesOf('CloudFront::Distribution');
const [headersPolicy] = resourcesOf('CloudFront::ResponseHeadersPolicy');
const originOf = ({ TargetOriginId }) => distribution.Origins.find(({ Id }) => Id === TargetOriginId);

const CACHING_DISABLED = '4135ea2d-6df8-44a3-9df3-4b5a84be39ad';
const ALL_VIEWER_EXCEPT_HOST = 'b689b0a8-53d0-40ab-baf2-68738e2966ac';

test('the API is on the console’s origin, with its token passed on and no answer kept, errors included', () => {
  const [api] = distribution.CacheBehaviors;

  expect(api).toMatchObject({
    PathPattern: '/v1/*',
    CachePolicyId: CACHING_DISABLED,
    OriginRequestPolicyId: ALL_VIEWER_EXCEPT_HOST,
    ViewerProtocolPolicy: 'https-only',
    AllowedMethods: expect.arrayContaining(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']),
  });
  expect(JSON.stringify(originOf(api).DomainName)).toContain(
    `${resourcesOf('ApiGatewayV2::Api')[0].id}.ApiEndpoint`,
  );
  expect(distribution.CustomErrorResponses).toContainEqual({ ErrorCode: 404, ErrorCachingMinTTL: 0 });
  expect(distribution.CustomErrorResponses.filter((response) => response.ResponsePagePath)).toEqual([]);
});

test.each([
  ['/', '/index.html'],
  ['/deployments/shop.example.js', '/index.html'],
  ['/callback', '/index.html'],
  ['/assets/console.js', '/assets/console.js'],
])('%s is answered with %s', (uri, file) => {
  const [{ id, Properties }] = resourcesOf('CloudFront::Function');

  expect(
    runInNewContext(`${Properties.FunctionCode}; handler(event).uri`, { event: { request: { uri } } }),
  ).toBe(file);
  expect(distribution.DefaultCacheBehavior.FunctionAssociations).toEqual([
    { EventType: 'viewer-request', FunctionARN: `${id}.FunctionARN` },
  ]);
});

test('the bucket is private, and is read through origin access control', () => {
  const [bucket] = resourcesOf('S3::Bucket');

  expect(Object.values(bucket.Properties.PublicAccessBlockConfiguration)).toEqual([true, true, true, true]);
  expect(originOf(distribution.DefaultCacheBehavior)).toMatchObject({
    DomainName: `${bucket.id}.RegionalDomainName`,
    OriginAccessControlId: expect.any(String),
  });
});

test('CloudFront and tenure local send the same policy, which allows nothing inline', async () => {
  const tenure = await startTenure({
    local: true,
    config: { oidc: { issuer: 'https://login.example.com', clientId: 'tenure' } },
  });
  const { ContentSecurityPolicy: policy } =
    headersPolicy.Properties.ResponseHeadersPolicyConfig.SecurityHeadersConfig.ContentSecurityPolicy;

  const { headers } = await fetch(`${tenure.service.url}/deployments/shop`);

  expect(distribution.DefaultCacheBehavior.ResponseHeadersPolicyId).toBe(headersPolicy.id);
  expect(headers.get('content-security-policy')).toBe(policy);
  expect(policy).toMatch(
    /^default-src 'none'; script-src 'self'; style-src 'self';.*connect-src 'self' https:\/\/login.example.com;/,
  );
  expect(policy).not.toMatch(/unsafe|\*|data:/);
});

test('notices link to the distribution', () => {
  expect(functions.notify.variables.TENURE_CONSOLE).toBe(`https://${id}.DomainName`);
});
