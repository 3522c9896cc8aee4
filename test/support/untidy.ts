// Makes a platform's answers untidy on their way to an adapter: one flaw at one place, in every answer that has that place.
import { opened } from './flaws.ts';
import { directTransport } from './loopback.ts';

/** The method and path, with each id as a star. */
const routeOf = ({ method, url }) =>
  `${method} ${new URL(url).pathname.replace(/[\da-f]{8}[\da-f-]*/gi, '*').toLowerCase()}`;

const message = 'This account may not read it.';
const forbidden = {
  azure: JSON.stringify({ error: { code: 'AuthorizationFailed', message } }),
  vra8: JSON.stringify({ statusCode: 403, message }),
  vra7: JSON.stringify({ errors: [{ code: 10107, message }] }),
  vcd: `<Error xmlns="http://www.vmware.com/vcloud/v1.5" majorErrorCode="403" minorErrorCode="FORBIDDEN" message="${message}"/>`,
};

/** Pass `transportFor` to `startTenure`. */
export class Untidiness {
  /** The flaws that the answers so far could have had, each as `{route, flaw}`. */
  possible = new Map();
  timesMade = 0;
  #making;
  #refusedPath;

  /** From now on. Without a flaw, answers are tidy again. */
  make(flaw = undefined) {
    this.#making = flaw;
  }

  transportFor = (endpoint) => {
    const send = directTransport(endpoint);
    return async (request) => {
      const response = await send(request);
      if (response.status >= 300) return response;
      const route = routeOf(request);
      if (!this.#making) return this.#note(route, request, response);
      if (route !== this.#making.route) return response;
      return this.#making.flaw === 'refuse'
        ? this.#refuse(endpoint, request, response)
        : this.#spoil(response);
    };
  };

  #note(route, { method }, response) {
    const flaws = opened(response.body).flaws.map(([flaw]) => flaw);
    for (const flaw of method === 'GET' ? ['refuse', ...flaws] : flaws)
      this.possible.set(`${route} ${flaw}`, { route, flaw });
    return response;
  }

  /** Only the first resource that is read on the route. */
  #refuse({ platform }, { url }, response) {
    const { pathname } = new URL(url);
    if (pathname !== (this.#refusedPath ??= pathname)) return response;
    this.timesMade++;
    return { status: 403, headers: response.headers, body: forbidden[platform] };
  }

  #spoil(response) {
    const { flaws, text } = opened(response.body);
    const chosen = flaws.filter(([flaw]) => flaw === this.#making.flaw);
    if (chosen.length === 0) return response;
    for (const [, make] of chosen) make();
    this.timesMade++;
    return { ...response, body: text() };
  }
}
