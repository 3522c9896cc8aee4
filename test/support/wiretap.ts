import { axiosTransport } from '../../functions/platforms/transport.ts';

/** Records all that the adapters send and get. Pass `adjustHost` to `startTenure`. */
export function wiretap() {
  const exchanges = [];
  const transportFor = (endpoint) => {
    const send = axiosTransport(endpoint);
    return async (request) => {
      const response = await send(request);
      exchanges.push({ request, response });
      return response;
    };
  };
  return { exchanges, adjustHost: (host) => ({ ...host, transportFor }) };
}
