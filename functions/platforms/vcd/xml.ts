// vCD's prefixes vary from answer to answer, so everything is matched by its local name.
import {
  DOMImplementation,
  DOMParser,
  type Element as DomElement,
  onErrorStopParsing,
  XMLSerializer,
} from '@xmldom/xmldom';

interface Name {
  /** With its prefix. */
  name: string;
  localName: string | null;
  namespaceURI: string | null;
}

/**
 * What is kept of a parsed element. The library's own takes several times the memory, and a function holds the
 * answers about several vApps at once.
 */
export class Element {
  readonly name: string;
  readonly localName: string | null;
  readonly namespaceURI: string | null;
  readonly attributes: (Name & { value: string })[];
  readonly children: (Element | string)[];

  constructor({ tagName, localName, namespaceURI, attributes, childNodes }: DomElement) {
    [this.name, this.localName, this.namespaceURI] = [tagName, localName, namespaceURI];
    this.attributes = [...attributes].map(({ name, localName, namespaceURI, value }) => ({
      name,
      localName,
      namespaceURI,
      value,
    }));
    this.children = [...childNodes]
      .filter(
        (node) => node.nodeType !== node.COMMENT_NODE && node.nodeType !== node.PROCESSING_INSTRUCTION_NODE,
      )
      .map((node) =>
        node.nodeType === node.ELEMENT_NODE ? new Element(node as DomElement) : (node.nodeValue ?? ''),
      );
  }

  get textContent(): string | null {
    return this.children.map((child) => (typeof child === 'string' ? child : child.textContent)).join('');
  }
}

const namespaces: Record<string, string> = {
  '': 'http://www.vmware.com/vcloud/v1.5',
  ovf: 'http://schemas.dmtf.org/ovf/envelope/1',
  rasd: 'http://schemas.dmtf.org/wbem/wscim/1/cim-schema/2/CIM_ResourceAllocationSettingData',
  vmw: 'http://www.vmware.com/schema/ovf',
};

/** As XML 1.0 has it. The library's default is 1.1, which would alter text that we read and send back. */
const normalizeLineEndings = (source: string) => source.replaceAll(/\r\n?/g, '\n');

export function parseXml(text: string): Element | undefined {
  try {
    const parser = new DOMParser({ onError: onErrorStopParsing, normalizeLineEndings, locator: false });
    const root = parser.parseFromString(text, 'text/xml').documentElement;
    return root ? new Element(root) : undefined;
  } catch {
    return undefined;
  }
}

/** The elements at a path such as `Children/Vm`. `*` stands for any name. */
export function all(parent: Element | undefined, path: string): Element[] {
  const childrenCalled = (name: string) => (element: Element) =>
    element.children.filter(
      (child): child is Element => child instanceof Element && [child.localName, '*'].includes(name),
    );
  return path.split('/').reduce((found, name) => found.flatMap(childrenCalled(name)), parent ? [parent] : []);
}

export function one(parent: Element | undefined, path: string): Element | undefined {
  return all(parent, path)[0];
}

/** Answers nothing for an element that is missing or empty. */
export function textAt(parent: Element | undefined, path: string): string | undefined {
  return one(parent, path)?.textContent?.trim() || undefined;
}

export function attribute(element: Element | undefined, name: string): string | undefined {
  return element?.attributes.find(({ localName }) => localName === name)?.value;
}

export interface Tree {
  name: string;
  attributes: Record<string, string | number | boolean | undefined>;
  content: Content[];
  /** Its name and its attributes are this one's. */
  original?: Element;
}

/** An Element is copied as it is, which is how what we do not change survives. */
type Content = Tree | Element | string | number | boolean | undefined | Content[];

export function tag(name: string, attributes: Tree['attributes'] = {}, ...content: Content[]): Tree {
  return { name, attributes, content };
}

/** An element for each value that is set, in the order given, which must be the schema's. */
export function fields(values: Record<string, Content>): Tree[] {
  return Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : tag(name, {}, value)));
}

export function section(name: string, attributes: Tree['attributes'], ...content: Content[]): Tree {
  return tag(name, attributes, tag('ovf:Info'), ...content);
}

/** A copy of an element in which some children are replaced, or left out where the replacement is undefined. */
export function edited(element: Element | undefined, changes: Record<string, Content>): Content[] {
  return all(element, '*').map((child) => {
    const name = child.localName ?? '';
    return name in changes ? fields({ [name]: changes[name] }) : child;
  });
}

/** A copy of an element with other children. */
export function withContent(original: Element, ...content: Content[]): Tree {
  return { name: original.name, attributes: {}, content, original };
}

const namespaceOf = (name: string) => (name.includes(':') ? namespaces[name.split(':')[0] ?? ''] : undefined);

export function serialize(root: Tree): string {
  const document = new DOMImplementation().createDocument(null, '');

  function append(parent: DomElement, content: Content): void {
    if (Array.isArray(content)) content.forEach((item) => append(parent, item));
    else if (typeof content === 'object')
      parent.appendChild(content instanceof Element ? copy(content) : build(content));
    else if (content !== undefined) parent.appendChild(document.createTextNode(String(content)));
  }
  function copy(original: Element, children: Content[] = original.children): DomElement {
    const { name, namespaceURI, attributes } = original;
    const element = document.createElementNS(namespaceURI, name);
    for (const each of attributes) element.setAttributeNS(each.namespaceURI, each.name, each.value);
    append(element, children);
    return element;
  }
  function build({ name, attributes, content, original }: Tree): DomElement {
    if (original) return copy(original, content);
    const element = document.createElementNS(namespaceOf(name) ?? namespaces[''] ?? null, name);
    for (const [key, value] of Object.entries(attributes))
      if (value !== undefined) element.setAttributeNS(namespaceOf(key) ?? null, key, String(value));
    append(element, content);
    return element;
  }
  // A parser would turn a bare carriage return into a line feed.
  return new XMLSerializer().serializeToString(build(root)).replaceAll('\r', '&#13;');
}
