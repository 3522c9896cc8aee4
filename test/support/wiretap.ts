import { directTransport } from './loopback.ts';

/** Records all that the adapters send and get. Pass `transportFor` to `startTenure`. */
export function wiretap() {
  const exchanges = [];
  const transportFor = (endpoint) => {
    const send = directTransport(endpoint);
    return async (request) => {
      const response = await send(request);
      exchanges.push({ request, response });
      return response;
    };
  };
  return { exchanges, transportFor };
}
