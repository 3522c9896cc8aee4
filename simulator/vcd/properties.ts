// Guest properties, which live in a vApp's or a machine's product sections.
import { vappOrVmAt } from './access.ts';
import type { Property } from './entities.ts';
import { hrefOf, mediaType } from './links.ts';
import { answer, bodyOf, type Routes } from './protocol.ts';
import { change } from './tasks.ts';
import { element, fields, type Xml } from './xml.ts';

const PATH = '/api/vApp/:id/productSections';

export function addPropertyRoutes(app: Routes): void {
  app.get(PATH, (c) => {
    const target = vappOrVmAt(c);
    const attributes = { href: hrefOf(target, '/productSections/'), type: mediaType('productSections') };
    return answer(c, element('ProductSectionList', attributes, productSections(target.properties)));
  });

  // The list is replaced: a property that is left out is gone.
  app.put(PATH, async (c) => {
    const sections = (await bodyOf(c, 'productSections', 'ProductSectionList')).all('ovf:ProductSection');
    const properties = sections.flatMap((section) =>
      section.all('ovf:Property').map((property) => ({
        class: section.text('@ovf:class') || undefined,
        instance: section.text('@ovf:instance') || undefined,
        key: property.needText('@ovf:key'),
        default: property.text('@ovf:value'),
        value: property.child('ovf:Value')?.text('@ovf:value'),
        isConfigurable: property.flag('@ovf:userConfigurable') ?? false,
        isPassword: property.flag('@ovf:password') ?? false,
      })),
    );
    const target = vappOrVmAt(c);
    const operation = target.kind === 'vm' ? 'vappUpdateVm' : 'vdcUpdateVapp';
    return change(c, target, operation, () => () => (target.properties = properties));
  });
}

export function productSections(properties: Property[] = []): Xml[] {
  const sectionOf = (property: Property) => `${property.class ?? ''} ${property.instance ?? ''}`;
  return [...new Map(properties.map((property) => [sectionOf(property), property]))].map(([name, one]) =>
    element(
      'ovf:ProductSection',
      { 'ovf:class': one.class, 'ovf:instance': one.instance },
      fields({ 'ovf:Info': 'Properties' }),
      properties.filter((property) => sectionOf(property) === name).map(propertyView),
    ),
  );
}

function propertyView({ key, value, isConfigurable, isPassword, ...property }: Property): Xml {
  return element(
    'ovf:Property',
    {
      'ovf:key': key,
      'ovf:type': 'string',
      'ovf:userConfigurable': isConfigurable,
      'ovf:password': isPassword,
      'ovf:value': property.default,
    },
    fields({ 'ovf:Label': key }),
    value !== undefined && element('ovf:Value', { 'ovf:value': value }),
  );
}
