import { Duration, Fn, Names, Stack, Validations } from 'aws-cdk-lib';
import type { IHttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import {
  AllowedMethods,
  CachePolicy,
  Distribution,
  Function as EdgeFunction,
  FunctionCode,
  FunctionEventType,
  FunctionRuntime,
  HeadersFrameOption,
  HeadersReferrerPolicy,
  OriginRequestPolicy,
  ResponseHeadersPolicy,
  S3OriginAccessControl,
  ViewerProtocolPolicy,
} from 'aws-cdk-lib/aws-cloudfront';
import { HttpOrigin, S3BucketOrigin } from 'aws-cdk-lib/aws-cloudfront-origins';
import { Construct } from 'constructs';
import type { Oidc } from '../model/sign-in.ts';
import { ASSETS_PATH, contentSecurityPolicy } from '../model/web-console.ts';
import { consoleBucket } from './console-bucket.ts';
import { nameIn } from './names.ts';
import type { Settings } from './props.ts';

/** CloudFront's error pages could do this too, but would also turn the API's 403 and 404 into the page. */
const everyPageIsTheIndex = `function handler(event) {
  if (!event.request.uri.startsWith('${ASSETS_PATH}')) event.request.uri = '/index.html';
  return event.request;
}`;

/** CloudFront keeps these for 10 seconds by default, and one person's not-found is another's deployment. */
const errorsNotToKeep = [404, 500, 502, 503, 504];

const exceptions = {
  CFR1: 'People sign in through the identity provider, which is the place to say from where they may.',
  CFR2: 'The files are public, and the API has a public address of its own that a firewall here would not cover.',
  CFR3: 'The files are the same for everyone, and each request to the API is in the API’s own access log.',
  CFR4: 'CloudFront’s own certificate cannot be given a least version of TLS. With consoleDomain it is 1.2.',
};

interface WebConsoleProps {
  api: IHttpApi;
  oidc: Oidc;
  settings: Settings;
}

/** The console's files and the API under one origin, so that the API need not answer any other. */
export class WebConsole extends Construct {
  readonly distribution: Distribution;
  readonly url: string;

  constructor(scope: Construct, id: string, { api, oidc, settings }: WebConsoleProps) {
    super(scope, id);
    const { consoleDomain: domain } = settings;
    const responseHeadersPolicy = securityHeaders(this, oidc);
    const toIndex = new EdgeFunction(this, 'ToIndex', {
      runtime: FunctionRuntime.JS_2_0,
      code: FunctionCode.fromInline(everyPageIsTheIndex),
    });

    const originAccessControl = new S3OriginAccessControl(this, 'Access', {
      // Like the headers' name, this one is the account's. It may have 64 characters.
      originAccessControlName: `${Names.uniqueResourceName(this, { maxLength: 40 })}-${Stack.of(this).region}`,
    });

    this.distribution = new Distribution(this, 'Distribution', {
      comment: 'The web console of Tenure',
      domainNames: domain && [domain.name],
      certificate: domain?.certificate,
      defaultBehavior: {
        origin: S3BucketOrigin.withOriginAccessControl(consoleBucket(this, settings), {
          originAccessControl,
        }),
        viewerProtocolPolicy: ViewerProtocolPolicy.REDIRECT_TO_HTTPS,
        functionAssociations: [{ eventType: FunctionEventType.VIEWER_REQUEST, function: toIndex }],
        responseHeadersPolicy,
      },
      additionalBehaviors: {
        '/v1/*': {
          origin: new HttpOrigin(Fn.parseDomainName(api.apiEndpoint)),
          viewerProtocolPolicy: ViewerProtocolPolicy.HTTPS_ONLY,
          allowedMethods: AllowedMethods.ALLOW_ALL,
          // With caching off, this policy passes Authorization on. API Gateway refuses a Host that is not its own.
          // https://repost.aws/knowledge-center/cloudfront-authorization-header
          cachePolicy: CachePolicy.CACHING_DISABLED,
          originRequestPolicy: OriginRequestPolicy.ALL_VIEWER_EXCEPT_HOST_HEADER,
          responseHeadersPolicy,
        },
      },
      errorResponses: errorsNotToKeep.map((httpStatus) => ({ httpStatus, ttl: Duration.seconds(0) })),
    });
    this.url = `https://${domain?.name ?? this.distribution.distributionDomainName}`;

    for (const [rule, reason] of Object.entries(exceptions))
      Validations.of(this.distribution).acknowledge({ id: `AwsSolutions-${rule}`, reason });
  }
}

function securityHeaders(scope: Construct, oidc: Oidc): ResponseHeadersPolicy {
  const override = true;
  return new ResponseHeadersPolicy(scope, 'Headers', {
    // The name is the account's, in every region, and the one that the CDK would make up has no region in it.
    responseHeadersPolicyName: nameIn(scope, `Console-${Stack.of(scope).region}`),
    securityHeadersBehavior: {
      contentSecurityPolicy: { contentSecurityPolicy: contentSecurityPolicy(oidc), override },
      contentTypeOptions: { override },
      frameOptions: { frameOption: HeadersFrameOption.DENY, override },
      referrerPolicy: { referrerPolicy: HeadersReferrerPolicy.NO_REFERRER, override },
      strictTransportSecurity: { accessControlMaxAge: Duration.days(365), override },
    },
  });
}
