// Guest properties, which the guest reads from its OVF environment, and the two ways to cloud-init.
import { invalidInput } from '../../../model/problem.ts';
import type { MachineSpec } from '../../../model/spec.ts';
import { listOf, suggest } from '../../../model/wording.ts';
import type { Checked } from '../../lifecycle/ports/adapter.ts';
import type { Recipe } from './recipes.ts';
import { all, attribute, type Element, one, section, tag, type Tree, withContent } from './xml.ts';

/** How the formats that only cloud-init understands begin. Anything else is a script. */
const CLOUD_INIT =
  /^\s*(#cloud-(config|boothook)|#include\b|## *template: *jinja|content-type: *multipart\/|mime-version:)/i;
/** Ubuntu's cloud images declare this property, and decode it from base64. */
const USER_DATA = 'user-data';
/** A shorter value would be struck from ordinary words, and no message is as long as a longer one. */
const [SHORTEST_MASKED, LONGEST_MASKED] = [4, 2000];

const base64 = (text = '') => Buffer.from(text).toString('base64');

/** The guest knows a property by its key, between the class and the instance of its section. */
function nameOf(product: Element, property: Element): string {
  return [attribute(product, 'class'), attribute(property, 'key'), attribute(product, 'instance')]
    .filter(Boolean)
    .join('.');
}

function declaredIn(parent: Element) {
  return all(parent, 'ProductSection').flatMap((product) =>
    all(product, 'Property').map((property) => ({
      name: nameOf(product, property),
      key: attribute(property, 'key'),
      value: attribute(one(property, 'Value'), 'value') ?? attribute(property, 'value'),
      isConfigurable: attribute(property, 'userConfigurable') === 'true',
      isPassword: attribute(property, 'password') === 'true',
    })),
  );
}

/** A template that declares properties takes only those. One that declares none takes any. */
export function guestRecipe(
  source: Element,
  spec: MachineSpec,
  field: string,
): Pick<Recipe, 'properties' | 'cloudInit'> {
  const declared = declaredIn(source);
  const properties = Object.keys(spec.properties ?? {}).map((given) => {
    const refuse = (message: string) => invalidInput({ path: `${field}.properties.${given}`, message });
    if (declared.length === 0) return { given, name: given, isPassword: false };
    const exact = declared.filter(({ name }) => name === given).slice(0, 1);
    const matches = exact.length > 0 ? exact : declared.filter(({ key }) => key === given);
    const [match, another] = matches;
    const settable = declared.filter(({ isConfigurable }) => isConfigurable).map(({ name }) => name);
    if (!match) throw refuse(`The template has no such property. ${suggest(given, settable)}`);
    if (another)
      throw refuse(`The template has several. Use one of ${listOf(matches.map(({ name }) => name))}.`);
    if (!match.isConfigurable) throw refuse(`The template does not let ${match.name} be set.`);
    return { given, name: match.name, isPassword: match.isPassword };
  });
  const twice = properties.find(
    ({ name }, index) => properties.findIndex((other) => other.name === name) < index,
  );
  if (twice)
    throw invalidInput({
      path: `${field}.properties.${twice.given}`,
      message: `${twice.name} is given twice.`,
    });

  if (!CLOUD_INIT.test(spec.userData ?? '')) return { properties };
  if (properties.some(({ name }) => name === USER_DATA))
    throw invalidInput({
      path: `${field}.userData`,
      message: `Give either this or the property ${USER_DATA}.`,
    });
  return {
    properties,
    cloudInit: declared.some(({ name }) => name === USER_DATA) ? 'property' : 'extra-config',
  };
}

/** By the names that the guest knows. */
export function propertiesFor(
  spec: MachineSpec,
  { properties = [], cloudInit }: Recipe,
): Map<string, string> {
  const values = new Map(properties.map(({ given, name }) => [name, spec.properties?.[given] ?? '']));
  return cloudInit === 'property' ? values.set(USER_DATA, base64(spec.userData)) : values;
}

export function hasProperties(list: Element, values: Map<string, string>): boolean {
  const present = declaredIn(list);
  // A server may not show a password as it was given.
  return [...values].every(([name, value]) =>
    present.some(
      (each) => each.name === name && ((each.value ?? '') === value || (each.isPassword && each.value)),
    ),
  );
}

/** The list is replaced, so all that it has is sent back. */
export function withProperties(list: Element, values: Map<string, string>): Tree {
  const valueOf = (value: string) => tag('ovf:Value', { 'ovf:value': value });
  const products = all(list, 'ProductSection').map((product) =>
    withContent(
      product,
      all(product, '*').map((child) => {
        const value = child.localName === 'Property' ? values.get(nameOf(product, child)) : undefined;
        const rest = all(child, '*').filter(({ localName }) => localName !== 'Value');
        return value === undefined ? child : withContent(child, rest, valueOf(value));
      }),
    ),
  );
  const declared = new Set(declaredIn(list).map(({ name }) => name));
  const added = [...values]
    .filter(([name]) => !declared.has(name))
    .map(([name, value]) =>
      tag(
        'ovf:Property',
        { 'ovf:key': name, 'ovf:type': 'string', 'ovf:userConfigurable': true },
        valueOf(value),
      ),
    );
  return tag(
    'ProductSectionList',
    {},
    products,
    added.length > 0 ? section('ovf:ProductSection', {}, added) : undefined,
  );
}

/** Where cloud-init's VMware data source looks. */
export function extraConfigFor({ userData }: MachineSpec): [string, string][] {
  return [
    ['guestinfo.userdata', base64(userData)],
    ['guestinfo.userdata.encoding', 'base64'],
  ];
}

export function hasExtraConfig(hardware: Element, entries: [string, string][]): boolean {
  const present = new Map(
    all(hardware, 'ExtraConfig').map((each) => [attribute(each, 'key'), attribute(each, 'value')]),
  );
  return entries.every(([key, value]) => present.get(key) === value);
}

/** The hardware is sent back as it is. Entries that are left out stay. */
export function withExtraConfig(hardware: Element, entries: [string, string][]): Tree {
  return section(
    'ovf:VirtualHardwareSection',
    {},
    all(hardware, 'System'),
    all(hardware, 'Item'),
    entries.map(([key, value]) =>
      tag('vmw:ExtraConfig', { 'ovf:required': false, 'vmw:key': key, 'vmw:value': value }),
    ),
  );
}

/** What must be struck from a message in which vCD quotes a request. */
export function concealedIn(
  machines: MachineSpec[],
  recipes: Record<string, Recipe>,
): Pick<Checked, 'secrets' | 'masked'> {
  const [secrets, labels] = [new Map<string, string>(), new Map<string, string>()];
  machines.forEach(({ name, customization: { adminPassword, domain } = {}, properties, userData }, index) => {
    const conceal = (field: string, value = '', isSecret = true) => {
      if (value && isSecret) secrets.set(`machines[${index}].${field}`, value);
      else if (value.length >= SHORTEST_MASKED && value.length <= LONGEST_MASKED)
        labels.set(value, `${field} of ${name}`);
    };
    conceal('customization.adminPassword', adminPassword);
    if (typeof domain === 'object') conceal('customization.domain.password', domain.password);
    for (const { given, isPassword } of recipes[name]?.properties ?? [])
      conceal(`properties.${given}`, properties?.[given], isPassword);
    conceal('userData', userData, false);
    conceal('encoded userData', base64(userData), false);
  });
  const masked = Object.fromEntries([...labels].map(([value, label]) => [label, value]));
  return { secrets: Object.fromEntries(secrets), masked };
}
