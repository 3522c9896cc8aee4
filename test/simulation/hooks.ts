// A model IPAM and a model ticket desk. Both can be down, lose their reply, or answer through their callback.
import { Hooks } from '../../model/hooks.ts';

export const hooksOf = ({ hasHooks }) =>
  Hooks.parse(
    hasHooks
      ? [
          { name: 'ipam', on: ['before-provision', 'before-add-machines', 'after-destroy'] },
          { name: 'ticket', on: ['before-destroy', 'after-resize'] },
        ].map((hook) => ({ ...hook, webhook: `https://${hook.name}.example.com`, timeout: '3m' }))
      : [],
  );

export class HookServers {
  /** What the IPAM has handed out. A lease with no machine is the deployment's own DNS name. */
  leases = new Map();
  answers = new Map();
  tokens = new Set();
  addresses = 0;

  constructor(public stage) {}

  receive({ callbackUrl, ...message }) {
    const { chance, faults, checks } = this.stage;
    const where = `${message.hook} ${message.point}`;
    checks.leaves(message);
    this.tokens.add(new URL(callbackUrl).searchParams.get('token'));
    if (faults.strikes('webhook-down', where)) return { status: 503, body: '' };

    if (!this.answers.has(message.id)) this.answers.set(message.id, this.handle(message));
    const answer = this.answers.get(message.id);
    if (faults.strikes('lost-reply', where)) throw new Error('it hung up');
    if (chance.happens(0.7)) return { status: 200, body: JSON.stringify(answer) };
    void this.callBack(callbackUrl, { outcome: 'continue', ...answer });
    return { status: 202, body: '' };
  }

  async callBack(url, body) {
    const { chance, clock, cloud } = this.stage;
    do await clock.sleep(chance.pick([10, 2000, 20_000]));
    while (!(await cloud.request('POST', url.split('/v1')[1], body)));
  }

  handle({ hook, point, deployment }) {
    const { note, checks } = this.stage;
    const names = deployment.machines.map(({ name }) => name);
    note(
      `${deployment.name}: ${hook} hears ${point} of ${deployment.whole ? 'all, with' : 'only'} [${names}]`,
    );
    if (hook !== 'ipam') return {};

    const keys = [...names, ...(deployment.whole ? [''] : [])].map((name) => [
      `${deployment.id}/${name}`,
      name,
    ]);
    if (point === 'after-destroy') {
      const released = keys.flatMap(([key]) => this.leases.get(key) ?? []);
      for (const [key] of keys) this.leases.delete(key);
      checks.tell('onRelease', released);
      return {};
    }
    for (const [key, machine] of keys.filter(([key]) => !this.leases.has(key)))
      this.leases.set(key, { deployment: deployment.name, machine, address: `10.30.9.${++this.addresses}` });
    // Only there can a spec name an address.
    if (deployment.endpoint !== 'vcd') return {};
    const networksOf = (name) => [
      { name: 'lan', address: this.leases.get(`${deployment.id}/${name}`).address },
    ];
    return { machines: names.map((name) => ({ name, networks: networksOf(name) })) };
  }
}
