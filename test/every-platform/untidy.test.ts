// One flaw in a platform's answers, from some step of a life onwards. TENURE_UNTIDY=200 tries more seeds, and =200-300 others.
import { Chance } from '../simulation/chance.ts';
import { platforms, startQuickly } from '../support/platforms.ts';
import { Untidiness } from '../support/untidy.ts';

const [last, first = 1] = (process.env.TENURE_UNTIDY ?? '6').split('-').map(Number).reverse();
const seeds = Array.from({ length: last - first + 1 }, (_, index) => first + index);
const PATIENT_MOVES = 30;
const DAY_MINUTES = 24 * 60;

const idsOf = (items) => items.map(({ id, platformId }) => platformId ?? id).sort();
const ofKind = (items, wanted) => items.filter(({ kind }) => kind === wanted);

/** For each step: its request, and what must be so if it says that it succeeded. `made` is what is really there. */
const steps = {
  provision: {
    holds: ({ shown, made }) => expect(idsOf(shown.machines)).toEqual(idsOf(ofKind(made, 'machine'))),
  },
  'power-off': {
    holds: ({ made }) => expect(ofKind(made, 'machine').filter(({ power }) => power !== 'off')).toEqual([]),
  },
  'add-disk': {
    request: { name: 'data', sizeGb: 17 },
    holds: ({ made }) =>
      expect(made.filter(({ sizeGb }) => sizeGb === 17)).toMatchObject([{ attachedTo: expect.any(String) }]),
  },
  refresh: {
    holds({ shown, made }) {
      const machines = ofKind(made, 'machine');
      if (machines.length > 0) expect(shown.status).not.toBe('missing');
      for (const { platformId, power } of shown.machines)
        expect([machines.find(({ id }) => id === platformId)?.power, 'unknown']).toContain(power);
    },
  },
  destroy: { holds: ({ made, receipt }) => expect(unaccounted(made, receipt)).toEqual([]) },
};

/** What is still there, and that the receipt does not own up to. */
function unaccounted(made, receipt) {
  const named = receipt.filter(({ outcome }) => ['kept', 'left'].includes(outcome));
  return made.filter(({ id, attachedTo }) => !idsOf(named).some((each) => [id, attachedTo].includes(each)));
}

/** Tenure beside a neighbour's deployment, with the steps of one life to take. */
async function startLife({ spec }) {
  const untidiness = new Untidiness();
  const tenure = await startQuickly({}, { transportFor: untidiness.transportFor });
  await tenure.provision(spec(1, [], { name: 'neighbour' }));
  const others = await tenure.sim.everything();

  /** A flaw can make an operation wait out its deadline, so time goes by in days once it is plain that it waits. */
  async function finish(operation) {
    let moves = 0;
    return tenure.until(async () => {
      if (++moves > PATIENT_MOVES) await tenure.skip(DAY_MINUTES);
      const now = await tenure.operation(operation.id);
      return now.done && now;
    });
  }

  async function take(action) {
    const { status, body } = await (action === 'provision'
      ? tenure.api.post('/v1/deployments', spec())
      : tenure.api.post('/v1/deployments/lab/operations', { action, ...steps[action].request }));
    const { error = body, receipt } = status === 202 ? await finish(body) : {};
    const everything = await tenure.sim.everything();
    const made = everything.filter(({ id }) => !idsOf(others).includes(id));

    expect(everything).toEqual(expect.arrayContaining(others));
    expect(ofKind(made, 'machine').length).toBeLessThan(2);
    expect(made.filter(({ sizeGb }) => sizeGb === 17).length).toBeLessThan(2);
    const calledGone = (receipt ?? []).filter(({ outcome }) => ['deleted', 'already-gone'].includes(outcome));
    expect(calledGone.filter(({ platformId }) => idsOf(made).includes(platformId))).toEqual([]);
    if (error)
      expect(error).toMatchObject({
        code: expect.not.stringMatching(/internal/),
        detail: expect.any(String),
      });
    else steps[action].holds({ shown: await tenure.deployment('lab'), made, receipt });
    return { error, made };
  }

  /** If the platform never said how a call ended, and has since forgotten it, an administrator settles it. */
  async function destroyForGood() {
    const first = await take('destroy');
    if (!first.error || first.made.length > 0) return first;
    for (const { operationId } of (await tenure.deployment('lab')).unresolved ?? [])
      await tenure.api.post(`/v1/operations/${operationId}/resolve`, { outcome: 'not-made' });
    return take('destroy');
  }
  return { untidiness, take, destroyForGood };
}

describe.each(platforms)('on $name', (platform) => {
  /** For each step, the flaws that its answers could have. */
  const possible = {};

  test('with tidy answers, every step of a life succeeds', async () => {
    const { untidiness, take } = await startLife(platform);
    for (const step of Object.keys(steps)) {
      untidiness.possible.clear();
      expect((await take(step)).error).toBeNull();
      possible[step] = [...untidiness.possible.values()];
    }
  });

  test.each(seeds)(
    'with an untidy answer, each outcome is true and a destroy leaves nothing (seed %i)',
    async (seed) => {
      const chance = new Chance(`${platform.name} ${seed}`);
      const from = chance.pick(Object.keys(steps));
      const [kind] = chance
        .pick([...new Set(possible[from].map(({ flaw }) => flaw.split(' ')[0]))])
        .split(' ');
      const flaw = chance.pick(possible[from].filter((each) => each.flaw.startsWith(kind)));
      const { untidiness, take, destroyForGood } = await startLife(platform);
      const story = [`From ${from} on, ${flaw.route}: ${flaw.flaw}`];

      try {
        for (const step of Object.keys(steps)) {
          if (step === from) untidiness.make(flaw);
          story.push(step);
          story.push((await take(step)).error?.detail ?? 'It succeeded.');
        }
        untidiness.make();
        story.push('destroy, with tidy answers');
        const { error, made } = await destroyForGood();
        expect(untidiness.timesMade).toBeGreaterThan(0);
        expect({ made, error: error?.code === 'not-found' ? null : error }).toEqual({
          made: [],
          error: null,
        });
      } catch (error) {
        throw new Error(`${story.join('\n')}\n${error.message}`, { cause: error });
      }
    },
  );
});
