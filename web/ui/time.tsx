import type { Remedy } from '../../client/index.ts';
import { serviceNow, useNow } from '../data/clock.ts';
import { forThePage } from '../words/sentences.ts';
import { momentText, relativeText } from '../words/time.ts';

export function Moment({ at }: { at: string }) {
  return (
    <time dateTime={at} title={at}>
      {momentText(at, serviceNow())}
    </time>
  );
}

export function Relative({ at }: { at: string }) {
  const now = useNow();
  return (
    <time dateTime={at} title={momentText(at, now)}>
      {relativeText(at, now)}
    </time>
  );
}

/** Sentences from the API or a platform, and the remedy that came with them. */
export function Prose({ text, remedy }: { text: string; remedy?: Remedy }) {
  return <span className="prose">{forThePage(text, serviceNow(), remedy)}</span>;
}
