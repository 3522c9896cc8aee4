// The ways in which a platform's answer can be untidy.
import { DOMParser, XMLSerializer } from '@xmldom/xmldom';

const UNKNOWN_VALUE = 'SomethingNew';
const isEnum = (name) => /(status|state|code|option|mode)$/i.test(name);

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
export function opened(body) {
  if (body.startsWith('<')) {
    // A copy, since the simulation gives the same parsed document to all who parse this text.
    const root = new DOMParser().parseFromString(body, 'text/xml').documentElement.cloneNode(true);
    return { flaws: [...flawsInXml(root)], text: () => new XMLSerializer().serializeToString(root) };
  }
  const parsed = /^[{[]/.test(body) ? JSON.parse(body) : {};
  return { flaws: [...flawsInJson(parsed)], text: () => JSON.stringify(parsed) };
}

export function withOneFlaw(body, pick) {
  const { flaws, text } = opened(body);
  if (flaws.length === 0) return { flaw: 'none', body };
  const [flaw, make] = pick(flaws);
  make();
  return { flaw, body: text() };
}
