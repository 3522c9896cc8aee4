// Elements as the simulator builds and reads them. A name has our prefix for its namespace, whatever the wire has.
import { badRequest } from './refusal.ts';

/** A path, which becomes an address on whichever host the request named. */
export class Href {
  constructor(readonly path: string) {}
}

export type Value = string | number | boolean | Href | undefined;
export type Attributes = Record<string, Value>;
export type Content = Xml | undefined | false | Content[];

export class Xml {
  constructor(
    readonly name: string,
    readonly attributes: Attributes,
    readonly children: Xml[],
    readonly value?: Value,
  ) {}

  all(name: string): Xml[] {
    return this.children.filter((child) => child.name === name);
  }

  child(name: string): Xml | undefined {
    return this.children.find((child) => child.name === name);
  }

  need(name: string): Xml {
    return this.child(name) ?? this.lacks(name);
  }

  /** The text of a child, or with `@` in front of the name, of an attribute. */
  text(name: string): string | undefined {
    const value = name.startsWith('@') ? this.attributes[name.slice(1)] : this.child(name)?.value;
    return typeof value === 'string' ? value : undefined;
  }

  needText(name: string): string {
    return this.text(name) ?? this.lacks(name);
  }

  integer(name: string): number | undefined {
    const text = this.typed(name, /^[+-]?\d+$/, 'integer');
    return text === undefined ? undefined : Number(text);
  }

  needInteger(name: string): number {
    return this.integer(name) ?? this.lacks(name);
  }

  flag(name: string): boolean | undefined {
    const text = this.typed(name, /^(true|false|1|0)$/, 'boolean');
    return text === undefined ? undefined : text === 'true' || text === '1';
  }

  private typed(name: string, form: RegExp, type: string): string | undefined {
    const text = this.text(name)?.trim();
    if (text !== undefined && !form.test(text))
      badRequest(`cvc-datatype-valid.1.2.1: '${text}' is not a valid value for '${type}'.`);
    return text;
  }

  private lacks(name: string): never {
    badRequest(`cvc-complex-type.2.4.b: Element '${this.name}' is not complete. '${name}' is expected.`);
  }
}

export function element(name: string, attributes: Attributes = {}, ...content: Content[]): Xml {
  const flatten = (item: Content): Xml[] =>
    Array.isArray(item) ? item.flatMap(flatten) : item ? [item] : [];
  return new Xml(name, attributes, flatten(content));
}

/** An element of text for each value that is defined, in the order given. */
export function fields(values: Attributes): Xml[] {
  return Object.entries(values).flatMap(([name, value]) =>
    value === undefined ? [] : new Xml(name, {}, [], value),
  );
}
