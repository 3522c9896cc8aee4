// Whatever crashed or ran twice, the counts are those of the records, and a search finds each of them once.
const namesOf = (deployments) => deployments.map(({ name }) => name).sort();

const factsOf = (living) => String(living.map(({ name, listed }) => [name, listed]));

export async function checkAnswers({ cloud, broken }, readLiving) {
  const living = readLiving();
  const ask = async (path) => (await cloud.request('GET', path)).body;
  function compare(what, given, real) {
    // A lease or a schedule can still act while this asks.
    const isStill = factsOf(readLiving()) === factsOf(living);
    if (isStill && String(given) !== String(real))
      broken('answers are true', `${what} gave ${given}, and not ${real}`);
  }
  const { deployments, machines } = await ask('/summary');
  const real = living.flatMap(({ observed }) => observed.latest?.machines ?? []);
  compare('the summary', [deployments, machines], [living.length, real.length]);
  compare(
    'the list by attention',
    namesOf((await ask('/deployments?order=attention')).items),
    namesOf(living),
  );
  for (const { name, observed } of living)
    for (const machine of observed.latest?.machines.slice(0, 1) ?? []) {
      const { items } = await ask(`/deployments?q=${encodeURIComponent(machine.name)}`);
      compare(`a search for ${machine.name}`, namesOf(items.filter((item) => item.name === name)), name);
    }
}
