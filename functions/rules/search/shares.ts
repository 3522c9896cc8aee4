// The arithmetic of the fleet's counts.
import { Counts, type Share } from '../../../model/search.ts';

const figures = Counts.keyof().options;

function countsBy(count: (figure: keyof Counts) => number): Counts {
  return Object.fromEntries(figures.map((figure) => [figure, count(figure)])) as Counts;
}

export function totalOf(shares: Counts[]): Counts {
  return countsBy((figure) => shares.reduce((sum, share) => sum + share[figure], 0));
}

export function negated(share: Share): Share {
  return { ...share, ...countsBy((figure) => -share[figure]) };
}

/** One for each team and endpoint that has anything, in the order of their names. */
export function merged(shares: (Share | undefined)[]): Share[] {
  const byPlace = new Map<string, Share>();
  for (const share of shares.filter((each) => each !== undefined)) {
    const place = `${share.team} ${share.endpoint}`;
    const others = byPlace.get(place);
    byPlace.set(place, others ? { ...share, ...totalOf([others, share]) } : share);
  }
  return [...byPlace.values()]
    .filter((share) => figures.some((figure) => share[figure] !== 0))
    .sort((a, b) => a.team.localeCompare(b.team) || a.endpoint.localeCompare(b.endpoint));
}
