import { play } from './play.ts';

/** Takes out every step and kind of fault that the same promise still breaks without. */
export async function shrink(history, promise) {
  const { playedSteps } = await play(history);
  let smallest = { ...history, steps: playedSteps };
  for (const part of ['steps', 'faults', 'steps']) {
    for (let index = smallest[part].length - 1; index >= 0; index--) {
      const smaller = { ...smallest, [part]: smallest[part].toSpliced(index, 1) };
      if ((await play(smaller)).violations[0]?.promise === promise) smallest = smaller;
    }
  }
  return smallest;
}
