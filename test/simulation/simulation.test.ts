import { historyOf } from './history.ts';
import { play } from './play.ts';

test('a seed decides its history, down to the last fault', async () => {
  const [first, second] = [await play(historyOf(1)), await play(historyOf(1))];

  expect(first.violations).toEqual([]);
  expect(first.story.filter((line) => line.includes('fault: ')).length).toBeGreaterThan(5);
  expect(second.story).toEqual(first.story);
});
