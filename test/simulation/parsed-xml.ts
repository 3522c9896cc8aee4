import { DOMParser } from '@xmldom/xmldom';

const MOST_REMEMBERED = 100;

/** vCD gives the same long answer many times over. Nothing edits a parsed document, so each is parsed once. */
export function rememberParsedXml() {
  const { parseFromString } = DOMParser.prototype;
  const documents = new Map();
  DOMParser.prototype.parseFromString = function (text, type) {
    const key = `${type} ${text}`;
    if (documents.size > MOST_REMEMBERED) documents.clear();
    if (!documents.has(key)) documents.set(key, parseFromString.call(this, text, type));
    return documents.get(key);
  };
}
