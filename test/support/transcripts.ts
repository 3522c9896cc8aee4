// The docs' console blocks: each `$ tenure` line, and under it some of what it prints.
import path from 'node:path';
import { temporaryFolder } from './cleanup.ts';

const squeezed = (text) => text.replaceAll(/ +/g, ' ').trim();

/** A line of the docs matches within one printed line, however its columns are spaced. `…` stands for any text. */
const patternOf = (shown) =>
  new RegExp(
    squeezed(shown)
      .replaceAll(/[.*+?^${}()|[\]\\]/g, '\\$&')
      .replaceAll(/ ?… ?/g, '.*'),
  );

/**
 * Types each command with `run`. One must succeed, unless the docs show it printing an error.
 * `ID` is the first id that the last list printed, and a file outside examples/ is in `folder`.
 */
export async function follow(transcript, run, folder = temporaryFolder()) {
  let id;
  function meaningOf(word) {
    if (word.startsWith('examples/')) return path.resolve(word);
    if (/^\w+\.(csv|json)$/.test(word)) return path.join(folder, word);
    return word === 'ID' ? id : word;
  }

  for (const step of transcript.split(/^\$ /m).slice(1)) {
    const [line, ...shown] = step.trim().split('\n');
    const [program, ...words] = line.split(' ');
    expect(program).toBe('tenure');

    const { code, out, err } = await run(words.map(meaningOf));

    const printed = squeezed(`${out}\n${err}`);
    const isRefused = shown.some((each) => each.startsWith('error:'));
    const unseen = shown.filter((each) => !patternOf(each).test(printed));
    if (code !== Number(isRefused) || unseen.length > 0)
      throw new Error(
        [`${line} exited with ${code}.`, ...unseen.map((each) => `Not seen: ${each}`), printed].join('\n'),
      );
    if (words.includes('list')) id = /^[0-9a-f]{24}/m.exec(out)?.[0];
  }
}
