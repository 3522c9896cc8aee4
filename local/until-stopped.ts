import { axiosTransport } from '../functions/platforms/transport.ts';
import type { LocalHost } from './functions.ts';

/**
 * For the refresh, which reads hundreds of deployments in one invocation and would keep the service from stopping
 * while a platform hangs. A plain error is not the platform's, so a deployment is not called stale for being skipped.
 */
export function untilStopped(host: LocalHost, stopped: AbortSignal): LocalHost {
  const { log, transportFor = axiosTransport } = host;
  return {
    ...host,
    log: {
      info: (...entry) => log.info(...entry),
      error: (...entry) => (stopped.aborted ? undefined : log.error(...entry)),
    },
    transportFor(endpoint, readCredentials) {
      const send = transportFor(endpoint, readCredentials);
      return (request) =>
        stopped.aborted ? Promise.reject(new Error('The service is stopping.')) : send(request);
    },
  };
}
