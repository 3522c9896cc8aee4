// Between elements and text.
import { DOMParser, type Element } from '@xmldom/xmldom';
import { badRequest } from './refusal.ts';
import { Href, Xml, type Value } from './xml.ts';

const VCLOUD = 'http://www.vmware.com/vcloud/v1.5';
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

const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
/** A parser would turn a bare carriage return into a line feed, and in an attribute any white space into a blank. */
const [SPECIAL_IN_TEXT, SPECIAL_IN_ATTRIBUTE] = [/[&<>\r]/g, /[&<>"\t\n\r]/g];
const escaped = (text: string, special: RegExp) =>
  text.replace(special, (character) => entities[character] ?? `&#${character.charCodeAt(0)};`);

export function serialize(root: Xml, { origin, numbered, namespace = VCLOUD }: Style): string {
  const prefixes = Object.keys(namespaces);
  // Real servers give their own namespace a numbered prefix, and the vendor's SDK counts on it being from ns2 to ns5.
  const onWire = (prefix: string) =>
    numbered ? `ns${prefixes.indexOf(prefix)}` : prefix === 'vcloud' ? 'ns4' : prefix;
  const textOf = (value: NonNullable<Value>) =>
    value instanceof Href ? origin + value.path : String(value).replace(NOT_XML, '\uFFFD');
  const prefixed = (name: string) => name.replace(/^\w+(?=:)/, onWire);
  const ours = (name: string) => (numbered && !name.includes(':') ? `${onWire('vcloud')}:${name}` : name);

  function write({ name, attributes, children, value }: Xml, declarations = ''): string {
    const tag = ours(prefixed(name));
    let start = `<${tag}`;
    for (const [key, given] of Object.entries(attributes)) {
      if (given === undefined) continue;
      // The value of xsi:type is itself a name in our namespace.
      const text = key === 'xsi:type' ? ours(textOf(given)) : textOf(given);
      start += ` ${prefixed(key)}="${escaped(text, SPECIAL_IN_ATTRIBUTE)}"`;
    }
    if (value === undefined && children.length === 0) return `${start}${declarations}/>`;
    let content = value === undefined ? '' : escaped(textOf(value), SPECIAL_IN_TEXT);
    for (const child of children) content += write(child);
    return `${start}${declarations}>${content}</${tag}>`;
  }

  // The default one even where no name uses it: the vendor's SDK copies it into what it sends back.
  const declared = Object.entries(namespaces).map(([prefix, uri]) => ` xmlns:${onWire(prefix)}="${uri}"`);
  const body = write(root, ` xmlns="${namespace}"${declared.join('')}`);
  return `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n${body}`;
}
