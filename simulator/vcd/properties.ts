// Guest properties, which live in a vApp's or a machine's product sections.
import { vappOrVmAt } from './access.ts';
import { hrefOf, mediaType } from './links.ts';
import { answer, bodyOf, type Routes } from './protocol.ts';
import { change } from './tasks.ts';
import { element, fields } from './xml.ts';

const PATH = '/api/vApp/:id/productSections';

export function addPropertyRoutes(app: Routes): void {
  app.get(PATH, (c) => {
    const target = vappOrVmAt(c);
    const properties = (target.properties ?? []).map(({ key, value }) =>
      element(
        'ovf:Property',
        { 'ovf:key': key, 'ovf:type': 'string', 'ovf:userConfigurable': true },
        element('ovf:Value', { 'ovf:value': value }),
      ),
    );
    const list = element(
      'ProductSectionList',
      { href: hrefOf(target, '/productSections/'), type: mediaType('productSections') },
      properties.length > 0 &&
        element('ovf:ProductSection', {}, fields({ 'ovf:Info': 'Properties' }), properties),
    );
    return answer(c, list);
  });

  app.put(PATH, async (c) => {
    const properties = (await bodyOf(c, 'productSections', 'ProductSectionList'))
      .all('ovf:ProductSection')
      .flatMap((section) => section.all('ovf:Property'))
      .map((property) => ({
        key: property.needText('@ovf:key'),
        value: property.child('ovf:Value')?.text('@ovf:value') ?? property.text('@ovf:value') ?? '',
      }));
    const target = vappOrVmAt(c);
    const operation = target.kind === 'vm' ? 'vappUpdateVm' : 'vdcUpdateVapp';
    return change(c, target, operation, () => () => (target.properties = properties));
  });
}
