// Finding what a spec names. vCD lets many things share a name, so each can also be given by its id.
import type { CatalogEntry } from '../../../model/api.ts';
import { pickByName } from '../pick.ts';
import { idBehind } from './ids.ts';
import { attribute, type Element } from './xml.ts';

export interface Named {
  id: string;
  name: string;
}

export function referencesIn(kind: Parameters<typeof idBehind>[0], elements: Element[]) {
  const references = elements.map((element) => ({
    id: idBehind(kind, element),
    name: attribute(element, 'name') ?? '',
    href: attribute(element, 'href') ?? '',
    element,
  }));
  return [...new Map(references.map((reference) => [reference.id, reference])).values()];
}

/** By its name or its id, or else by its address or the bare UUID that the portal shows. */
export function pick<Thing extends Named>(things: Thing[], name: string, what: string, field: string): Thing {
  const uuid = /^(?:https?:.*[/-])?([\da-f]{8}-[\da-f-]{27})$/.exec(name)?.[1];
  const byAddress = things.find(({ id }) => uuid && id.endsWith(uuid));
  return byAddress ?? pickByName(things, { name, what, field });
}

/** What shares its name is listed by its id, so that every entry can be used as it is. */
export function entriesOf(
  kind: CatalogEntry['kind'],
  things: (Named & { description?: string })[],
): CatalogEntry[] {
  return things.map(({ id, name, description }) =>
    things.some((other) => other.name === name && other.id !== id)
      ? { kind, name: id, description: name }
      : { kind, name, description },
  );
}
