// Gives some of a history's deployments an order, some of its snapshots an expiry, and some of its rollouts a time limit.
import { Chance } from './chance.ts';

const POWER = ['power-on', 'power-off', 'reboot'];

/**
 * `orders` has, by deployment, a machine that starts `first` and one that starts `then`. They are the two that requests
 * name, and a request that named one of them may now name both.
 */
export function withRoutines(seed, steps, deployments) {
  const chance = new Chance(`routines ${seed}`);
  const limits = new Chance(`limits ${seed}`);
  const orders = {};
  for (const { name, spec, machines } of deployments.filter(() => chance.happens(0.4))) {
    const [first, then] = chance.happens(0.5) ? machines : [machines[1], machines[0]];
    const delaySeconds = chance.pick([0, 20]);
    const shutdown = limits.happens(0.4) ? 'graceful-only' : 'graceful-then-force';
    const settings = {
      [first]: { startDelay: `${delaySeconds}s`, shutdown },
      [then]: { dependsOn: [first] },
    };
    spec.machines = (spec.machines ?? [{ name: first }, { name: then }]).map((machine) => ({
      ...machine,
      ...settings[machine.name],
    }));
    orders[name] = { first, then, delaySeconds, shutdown };
  }

  function changed({ name, request }) {
    if (request.action === 'snapshot' && chance.happens(0.7))
      return { expiresIn: `${chance.pick([1, 3, 2000])}m` };
    if (!POWER.includes(request.action) || !orders[name]) return {};
    const [pair, [named]] = [[orders[name].first, orders[name].then], request.machines];
    return pair.includes(named) && chance.happens(0.8)
      ? { machines: [named, pair.find((other) => other !== named)] }
      : {};
  }
  return {
    orders,
    steps: steps.map((step) => {
      if (step.terms && limits.happens(0.4)) return { ...step, terms: { ...step.terms, maxDelay: '1m' } };
      return step.request ? { ...step, request: { ...step.request, ...changed(step) } } : step;
    }),
  };
}
