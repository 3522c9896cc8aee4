// Between elements and text.
import { DOMImplementation, DOMParser, XMLSerializer, type Element } from '@xmldom/xmldom';
import { badRequest } from './refusal.ts';
import { Href, Xml, type Value } from './xml.ts';

const VCLOUD = 'http://www.vmware.com/vcloud/v1.5';
const XMLNS = 'http://www.w3.org/2000/xmlns/';
const namespaces: Record<string, string> = {
  vcloud: VCLOUD,
  ovf: 'http://schemas.dmtf.org/ovf/envelope/1',
  rasd: 'http://schemas.dmtf.org/wbem/wscim/1/cim-schema/2/CIM_ResourceAllocationSettingData',
  vmw: 'http://www.vmware.com/schema/ovf',
  xsi: 'http://www.w3.org/2001/XMLSchema-instance',
};
const NOT_XML = /[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

export function parse(text: string): Xml {
  const parser = new DOMParser({
    // The default is that of XML 1.1, which would turn some of a user's characters into line breaks.
    normalizeLineEndings: (source) => source.replace(/\r\n?/g, '\n'),
    onError(_, message) {
      if (!message.includes('replacement character')) throw new Error(message);
    },
  });
  let document;
  try {
    document = parser.parseFromString(text, 'application/xml');
  } catch {
    badRequest('Bad request: the body is not well-formed XML.');
  }
  if (document.doctype || !document.documentElement) badRequest('Bad request: DOCTYPE is disallowed.');
  return read(document.documentElement);
}

function read(node: Element): Xml {
  const prefixOf = (uri: string | null) =>
    Object.keys(namespaces).find((prefix) => namespaces[prefix] === uri) ?? `{${uri ?? ''}}`;
  const checked = (text: string) =>
    text.search(NOT_XML) < 0 ? text : badRequest('Bad request: an invalid XML character was found.');
  const attributes = [...node.attributes].map(({ namespaceURI, localName, value }): [string, string] => [
    `${namespaceURI ? `${prefixOf(namespaceURI)}:` : ''}${localName ?? ''}`,
    checked(value),
  ]);
  const children = [...node.children].map(read);
  const prefix = node.namespaceURI === VCLOUD ? '' : `${prefixOf(node.namespaceURI)}:`;
  const isNil = attributes.some(([name, value]) => name === 'xsi:nil' && value === 'true');
  const text = children.length > 0 || isNil ? undefined : checked(node.textContent ?? '');
  return new Xml(prefix + (node.localName ?? ''), Object.fromEntries(attributes), children, text);
}

export interface Style {
  origin: string;
  /** `ns0:`, `ns1:` and so on, in place of the usual prefixes. */
  numbered?: boolean;
  /** For names without a prefix. */
  namespace?: string;
}

export function serialize(root: Xml, { origin, numbered, namespace = VCLOUD }: Style): string {
  const document = new DOMImplementation().createDocument(null, '');
  const onWire = (prefix: string) => (numbered ? `ns${Object.keys(namespaces).indexOf(prefix)}` : prefix);
  const textOf = (value: NonNullable<Value>) =>
    value instanceof Href ? origin + value.path : String(value).replace(NOT_XML, '\uFFFD');
  function qualified(name: string, plain: string | null): [uri: string | null, name: string] {
    const [prefix = '', local] = name.split(':');
    return local ? [namespaces[prefix] ?? null, `${onWire(prefix)}:${local}`] : [plain, name];
  }

  function write({ name, attributes, children, value }: Xml): Element {
    const ours = (plain: string) =>
      numbered && !plain.includes(':') ? `${onWire('vcloud')}:${plain}` : plain;
    const [uri, tag] = qualified(name, namespace);
    const node = document.createElementNS(uri, ours(tag));
    for (const [key, given] of Object.entries(attributes)) {
      if (given === undefined) continue;
      // The value of xsi:type is itself a name in our namespace.
      node.setAttributeNS(...qualified(key, null), key === 'xsi:type' ? ours(textOf(given)) : textOf(given));
    }
    if (value !== undefined) node.appendChild(document.createTextNode(textOf(value)));
    for (const child of children) node.appendChild(write(child));
    return node;
  }

  const top = write(root);
  // Even where no name uses it: the vendor's SDK copies this declaration into what it sends back.
  top.setAttributeNS(XMLNS, 'xmlns', namespace);
  for (const [prefix, uri] of Object.entries(namespaces))
    top.setAttributeNS(XMLNS, `xmlns:${onWire(prefix)}`, uri);
  // A bare carriage return would be read back as a line feed.
  const body = new XMLSerializer().serializeToString(top).replaceAll('\r', '&#13;');
  return `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n${body}`;
}
