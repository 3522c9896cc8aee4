// People use a name again as soon as it is free, while steps of its last holder may still arrive.
import { post } from './asking.ts';

async function useNameAgain({ name }, stage) {
  const { clock, ledger, note } = stage;
  for (let look = 0; look < 20 && ledger.records.get(name)?.gone !== 'destroyed'; look++)
    await clock.sleep(5000);
  if (ledger.records.get(name)?.gone !== 'destroyed') return;
  const answer = await post('/deployments', ledger.specs.get(name), `${name}-again`, stage);
  note(`${name}: asked to provision it again: ${answer}`);
}

export const nameSteps = {
  'use-name-again': {
    weight: 0,
    draw: ({ chance, deployment: { spec } }) => !spec.lease && !spec.schedule && chance.happens(0.5) && {},
    play: useNameAgain,
  },
};
