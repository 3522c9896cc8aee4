// Makes a platform's answers untidy on their way to an adapter: one flaw at one place, in every answer that has that place.
import { DOMParser, XMLSerializer } from '@xmldom/xmldom';
import { directTransport } from './loopback.ts';

const UNKNOWN_VALUE = 'SomethingNew';
const isEnum = (name) => /(status|state|code|option|mode)$/i.test(name);

/** The method and path, with each id as a star. */
const routeOf = ({ method, url }) =>
  `${method} ${new URL(url).pathname.replace(/[\da-f]{8}[\da-f-]*/gi, '*').toLowerCase()}`;

/** A list that has items is never dropped, since a missing list says that there are none. That is untrue, and not untidy. */
function* flawsInJson(holder, path = '') {
  for (const [key, value] of Object.entries(holder)) {
    const place = Array.isArray(holder) ? `${path}[]` : `${path}.${key}`;
    if (Array.isArray(value) && value.length > 0) yield [`repeat ${place}`, () => value.push(value[0])];
    else if (!Array.isArray(holder)) {
      yield [`drop ${place}`, () => Reflect.deleteProperty(holder, key)];
      yield [`null ${place}`, () => (holder[key] = null)];
      if (typeof value === 'string' && isEnum(key))
        yield [`unknown ${place}`, () => (holder[key] = UNKNOWN_VALUE)];
    }
    if (typeof value === 'object' && value !== null) yield* flawsInJson(value, place);
  }
}

/** Elements that vCD's schemas allow any number of. */
const isListed = (name) =>
  /^(Vm|Item|Link|Task|NetworkConnection|DiskSettings|MetadataEntry|\w+(Record|Reference))$/.test(name);

function* flawsInXml(element, path = '') {
  const { localName, attributes, childNodes, parentNode } = element;
  const place = `${path}/${localName}`;
  for (const attribute of [...attributes].filter(({ name }) => !name.startsWith('xmlns'))) {
    const { name } = attribute;
    yield [`drop ${place}@${name}`, () => element.removeAttribute(name)];
    if (isEnum(name))
      yield [
        `unknown ${place}@${name}`,
        () => element.setAttribute(name, /^-?\d+$/.test(attribute.value) ? '99' : UNKNOWN_VALUE),
      ];
  }
  const children = [...childNodes].filter(({ nodeType }) => nodeType === element.ELEMENT_NODE);
  if (path && isListed(localName))
    yield [`repeat ${place}`, () => parentNode.insertBefore(element.cloneNode(true), element)];
  else if (path && children.length === 0) yield [`drop ${place}`, () => parentNode.removeChild(element)];
  for (const child of children) yield* flawsInXml(child, place);
}

/** Each flaw that a body could have, and the body's text once some of them have been made. */
function opened(body) {
  if (body.startsWith('<')) {
    const document = new DOMParser().parseFromString(body, 'text/xml');
    const text = () => new XMLSerializer().serializeToString(document);
    return { flaws: [...flawsInXml(document.documentElement)], text };
  }
  const parsed = /^[{[]/.test(body) ? JSON.parse(body) : {};
  return { flaws: [...flawsInJson(parsed)], text: () => JSON.stringify(parsed) };
}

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
