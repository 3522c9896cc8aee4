import { defaultProvider } from '@aws-sdk/credential-provider-node';
import aws4 from 'aws4';
import type { Authentication } from './connection.ts';

interface IamOptions {
  /** Needed only for a custom domain. API Gateway's own addresses name their region. */
  region?: string;
  credentials?: () => Promise<{ accessKeyId: string; secretAccessKey: string; sessionToken?: string }>;
}

/** Signs with SigV4, using the usual AWS credentials unless given others. */
export function iam({ region, credentials = defaultProvider() }: IamOptions = {}): Authentication {
  return {
    prefix: '/iam/v1',
    async headersFor({ method, url, headers, body }) {
      const signingRegion = /\.execute-api\.([\w-]+)\./.exec(url.host)?.[1] ?? region;
      if (!signingRegion) throw new Error(`The region of ${url.host} is not known. Set AWS_REGION.`);
      const request = {
        method,
        host: url.host,
        path: url.pathname + url.search,
        headers: { ...headers },
        body,
      };
      const signed = aws4.sign(
        { ...request, service: 'execute-api', region: signingRegion },
        await credentials(),
      );
      // fetch sets these two itself, to the same values.
      const { Host, 'Content-Length': length, ...rest } = signed.headers as Record<string, string>;
      return rest;
    },
  };
}
