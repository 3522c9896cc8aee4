// The servers that a test has started, reached by a function call. They listen too, for whoever needs a socket.
import { axiosTransport, NoAnswer } from '../../functions/platforms/transport.ts';
import { serve } from '../../simulator/serve.ts';

const answersByOrigin = new Map();

export async function serveOnLoopback(answer, port = 0, certificate = undefined) {
  const { url, close } = await serve(answer, port, certificate);
  // Whether a certificate is trusted can be seen only on a socket.
  if (!certificate) answersByOrigin.set(url, answer);
  return { url, close: () => (answersByOrigin.delete(url), close()) };
}

export function fetchDirectly(url, { headers, ...request }) {
  const { origin, host } = new URL(url);
  const answer = answersByOrigin.get(origin);
  if (!answer) return fetch(url, { headers, ...request });
  return answer(new Request(url, { headers: { host, ...headers }, ...request }));
}

/** An adapter's way to its platform. A proxy, and any address that is not served here, get the real transport. */
export function directTransport(endpoint) {
  let overSocket;
  return async (request) => {
    if (endpoint.proxy || !answersByOrigin.has(new URL(request.url).origin))
      return (overSocket ??= axiosTransport(endpoint))(request);

    const delivery = await fetchDirectly(request.url, request);
    if (delivery === 'dropped') throw new NoAnswer('ECONNRESET', 'socket hang up');
    if (delivery === 'held') throw new NoAnswer('ETIMEDOUT', `no answer within ${endpoint.timeoutSeconds} s`);
    const { status, headers } = delivery;
    return { status, headers: Object.fromEntries(headers), body: await delivery.text() };
  };
}
