// An image is catalog/template or a template's id, with /machine after it if the template has several.
import { invalidInput } from '../../../model/problem.ts';
import { listOf } from '../../../model/wording.ts';
import type { VcdApi } from './api.ts';
import { type Named, pick, referencesIn } from './references.ts';
import { isInOrgOf } from './vdcs.ts';
import { all, attribute, type Element } from './xml.ts';

export interface Image extends Named {
  /** Another organization's, which only the provider sees. It is taken by its id, and never by its name. */
  isForeign: boolean;
}

export async function listImages(api: VcdApi, vdc: Element): Promise<Image[]> {
  return referencesIn('vapptemplate', await api.query('vAppTemplate')).map(({ id, name, element }) => ({
    id,
    name: `${attribute(element, 'catalogName') ?? ''}/${name}`,
    isForeign: api.isProvider && !isInOrgOf(vdc, element) && attribute(element, 'isPublished') !== 'true',
  }));
}

export function templateFor(images: Image[], image: string, field: string): { id: string; machine: string } {
  const usable = images.filter(({ id, isForeign }) => !isForeign || image.startsWith(id));
  // A name may have a slash in it, so the longest that fits is meant.
  const [name = image] = usable
    .flatMap(({ id, name }) => [id, name])
    .filter((each) => `${image}/`.startsWith(`${each}/`))
    .sort((a, b) => b.length - a.length);
  return { id: pick(usable, name, 'template', field).id, machine: image.slice(name.length + 1) };
}

export function sourceIn(template: Element, image: string, machine: string, field: string): Element {
  const vms = referencesIn('vm', all(template, 'Children/Vm'));
  if (machine) return pick(vms, machine, 'machine in that template', field).element;
  const [only, another] = vms;
  if (only && !another) return only.element;
  const message = only
    ? `That template has several machines. Name one: ${listOf(vms.map(({ name }) => `${image}/${name}`))}.`
    : 'That template has no machine. It may still be uploading.';
  throw invalidInput({ path: field, message });
}
