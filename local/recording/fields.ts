// Visits each value in a body, whether that is JSON, XML or a form, and puts another in its place.
import { DOMParser, type Element, XMLSerializer } from '@xmldom/xmldom';
import { parseJson } from '../../functions/platforms/http.ts';

/** `path` is the names that lead to the value, such as `content.inputs.size` or `VApp.Children.Vm.name`. */
export type Change = (path: string, value: string, route?: string) => string;

/** The path of a body that has no fields, and of the names of a JSON object's own fields. */
export const PLAIN_TEXT = '(text)';
export const FIELD_NAME = '(field)';

const listsOfPairs = /^content$|(^|\.)(entries|tags|tagsToMatch)$/;

export function rewriteBody(body: string, contentType: string | undefined, change: Change): string {
  if (contentType?.includes('x-www-form-urlencoded')) {
    const fields = [...new URLSearchParams(body)].map(([name, value]): [string, string] => [
      name,
      change(name, value),
    ]);
    return new URLSearchParams(fields).toString();
  }
  const json = parseJson(body);
  if (json !== undefined) return JSON.stringify(rewriteJson(json, change));
  return rewriteXml(body, change) ?? change(PLAIN_TEXT, body);
}

export function rewriteJson(value: unknown, change: Change, path = '', isInList = false): unknown {
  if (typeof value === 'string') return change(path, value);
  // A number stays a number. Only one that had to go changes, and it becomes 0.
  if (typeof value === 'number') return change(path, `${value}`) === `${value}` ? value : 0;
  if (Array.isArray(value)) return value.map((item) => rewriteJson(item, change, path, true));
  if (typeof value !== 'object' || value === null) return value;

  // In a list of pairs, the key names the value beside it. Anywhere else, `key` may well be a secret.
  const isPair = isInList && listsOfPairs.test(path) && 'key' in value;
  const pair = isPair && typeof value.key === 'string' ? value.key : undefined;
  const pathOf = (name: string) => {
    if (pair !== undefined && name === 'key') return FIELD_NAME;
    return [path, pair, name].filter(Boolean).join('.');
  };
  return Object.fromEntries(
    Object.entries(value).map(([name, inner]) => [
      change(FIELD_NAME, name),
      rewriteJson(inner, change, pathOf(name)),
    ]),
  );
}

function rewriteXml(body: string, change: Change): string | undefined {
  let root: Element | null;
  try {
    root = new DOMParser({ onError: stopParsing }).parseFromString(body, 'text/xml').documentElement;
  } catch {
    return undefined;
  }
  if (!root) return undefined;
  rewriteElement(root, change, root.localName ?? '');
  return new XMLSerializer().serializeToString(root);
}

function stopParsing(_: string, message: string): never {
  throw new Error(message);
}

function rewriteElement(element: Element, change: Change, path: string): void {
  for (const { name, localName, value, namespaceURI } of [...element.attributes])
    if (!name.startsWith('xmlns'))
      element.setAttributeNS(namespaceURI, name, change(`${path}.${localName ?? name}`, value));
  for (const child of [...element.childNodes]) {
    if (child.nodeType === child.ELEMENT_NODE)
      rewriteElement(child as Element, change, `${path}.${child.localName ?? ''}`);
    else if (child.nodeValue?.trim()) child.textContent = change(path, child.nodeValue);
  }
}
