// The order in which a vApp starts its machines, which is reversed to stop them. Its delays are kept, and not waited for.
import { vappAt } from './access.ts';
import type { VApp, Vm } from './entities.ts';
import { answer, bodyOf, type Routes } from './protocol.ts';
import { badRequest } from './refusal.ts';
import { change } from './tasks.ts';
import { element, fields, type Xml } from './xml.ts';

const PATH = '/api/vApp/:id/startupSection';

export function addStartupRoutes(app: Routes): void {
  app.get(PATH, (c) => answer(c, startupView(vappAt(c))));

  app.put(PATH, async (c) => {
    const items = (await bodyOf(c, 'startupSection', 'ovf:StartupSection')).all('ovf:Item');
    const vapp = vappAt(c);
    const given = items.map((item) => {
      const id = item.needText('@ovf:id');
      const vm = vapp.machines.find(({ name }) => name === id) ?? badRequest(`The vApp has no VM "${id}".`);
      return {
        vm,
        startup: { order: item.needInteger('@ovf:order'), delay: item.integer('@ovf:startDelay') ?? 0 },
      };
    });
    return change(c, vapp, 'vdcUpdateVapp', () => () => {
      for (const { vm, startup } of given) vm.startup = startup;
    });
  });
}

export function inStartupOrder(machines: Vm[], direction: 'start' | 'stop'): Vm[] {
  const rankOf = ({ startup }: Vm) => (startup?.order ?? 0) * (direction === 'start' ? 1 : -1);
  return machines.toSorted((a, b) => rankOf(a) - rankOf(b));
}

export function startupView({ machines }: VApp): Xml {
  return element(
    'ovf:StartupSection',
    {},
    fields({ 'ovf:Info': 'VApp startup section' }),
    machines.map(({ name, startup }) =>
      element('ovf:Item', {
        'ovf:id': name,
        'ovf:order': startup?.order ?? 0,
        'ovf:startAction': 'powerOn',
        'ovf:startDelay': startup?.delay ?? 0,
        'ovf:stopAction': 'powerOff',
        'ovf:stopDelay': 0,
      }),
    ),
  );
}
