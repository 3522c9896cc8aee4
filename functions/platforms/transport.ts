import http from 'node:http';
import https from 'node:https';
import { rootCertificates } from 'node:tls';
import axios, { type AxiosError } from 'axios';
import type { Endpoint } from '../../model/config.ts';
import type { ReadCredentials } from '../lifecycle/ports/infrastructure.ts';
import { ProxyLogin, TunnelAgent } from './proxy.ts';

/** Parsed JSON can take 22 times its length, and a function that calls a platform has 512 MB. */
export const LARGEST_ANSWER_MIB = 16;

/** The code for an answer that was broken off at that size. */
export const TOO_LARGE = 'ETOOLARGE';

export interface WireRequest {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  url: string;
  headers: Record<string, string>;
  body?: string;
}

export interface WireResponse {
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string | undefined>;
  body: string;
}

/** No answer came. `code` is Node's, such as ECONNREFUSED. */
export class NoAnswer extends Error {
  override readonly name = 'NoAnswer';

  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** Sends one request once. It follows no redirect, which could carry a token to another host. */
export type Transport = (request: WireRequest) => Promise<WireResponse>;

export function axiosTransport(
  {
    ca,
    proxy,
    proxyCredentials,
    timeoutSeconds,
  }: Pick<Endpoint, 'ca' | 'proxy' | 'proxyCredentials' | 'timeoutSeconds'>,
  readCredentials?: ReadCredentials,
): Transport {
  const login =
    proxyCredentials && readCredentials && new ProxyLogin(() => readCredentials(proxyCredentials));
  const trust = ca ? { ca: [...rootCertificates, ca] } : {};
  const agents = (keepAlive: boolean) => ({
    httpAgent: new http.Agent({ keepAlive, timeout: 4000 }),
    httpsAgent: proxy
      ? new TunnelAgent(proxy, { keepAlive, ...trust }, login)
      : new https.Agent({ keepAlive, timeout: 4000, ...trust }),
  });
  // A kept connection may have been closed at the far end, which would make a change's outcome unknown.
  const [kept, fresh] = [agents(true), agents(false)];

  return async ({ method, url, headers, body }) => {
    try {
      const response = await axios.request<string>({
        method,
        url,
        headers: { 'Content-Type': false, ...headers },
        data: body,
        ...(method === 'GET' ? kept : fresh),
        // Unlike the timeout option, a signal also covers connecting and a slow body.
        signal: AbortSignal.timeout(timeoutSeconds * 1000),
        proxy: false,
        maxRedirects: 0,
        maxContentLength: LARGEST_ANSWER_MIB * 1024 * 1024,
        responseType: 'text',
        transformRequest: [],
        validateStatus: null,
      });
      return {
        status: response.status,
        headers: response.headers as WireResponse['headers'],
        body: response.data,
      };
    } catch (error) {
      // The axios error holds the request's headers and body, so only its words go on.
      const { code = 'UNKNOWN', message } = error as AxiosError;
      if (message.startsWith('maxContentLength'))
        throw new NoAnswer(TOO_LARGE, `larger than ${LARGEST_ANSWER_MIB} MiB`);
      throw code === 'ERR_CANCELED'
        ? new NoAnswer('ETIMEDOUT', `no answer within ${timeoutSeconds} s`)
        : new NoAnswer(code, message || code);
    }
  };
}
