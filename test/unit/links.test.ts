import { existsSync } from 'node:fs';
import path from 'node:path';
import { pages, read } from '../support/docs.ts';

const proseOf = (page) => read(page).replace(/^```[^]*?^```/gm, '');

/** As GitHub makes them. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

const linksIn = (page) =>
  [...proseOf(page).matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g)].map(([, file, anchor]) => ({
    file: file ? path.join(path.dirname(page), file) : page,
    anchor,
  }));

test.each([...pages, 'CHANGELOG.md'])('every link in %s leads somewhere', (page) => {
  const isBroken = ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));

  expect(linksIn(page).filter(isBroken)).toEqual([]);
});

test('every page can be reached from the README', () => {
  const reached = new Set(['README.md']);
  for (const page of reached)
    for (const { file } of linksIn(page)) if (pages.includes(file)) reached.add(file);

  expect(pages.filter((page) => !reached.has(page))).toEqual([]);
});
