// The examples in the docs and in examples/.
import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';

export const pages = [
  'README.md',
  ...readdirSync('docs', { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
export const read = (page) => readFileSync(page, 'utf8');

/** Each fenced block of a language in a page, also one that is indented under a list's item. */
export const blocksIn = (page, language) =>
  [...read(page).matchAll(new RegExp(`^( *)\`\`\`${language}\n([^]*?)^\\1\`\`\``, 'gm'))].map(
    ([, indent, text]) => text.replaceAll(new RegExp(`^${indent}`, 'gm'), ''),
  );

/** Each fenced block of a language, with where it is. */
export const blocksOf = (language) =>
  pages.flatMap((page) => blocksIn(page, language).map((text, index) => [`${page} ${index + 1}`, text]));

export const documents = [
  ...blocksOf('yaml'),
  ...readdirSync('examples')
    .filter((name) => name.endsWith('.yaml'))
    .map((name) => [`examples/${name}`, read(`examples/${name}`)]),
].map(([where, text]) => [where, parse(text)]);

/** Each span of code in a sentence or a table. */
export const mentions = pages.flatMap((page) =>
  [
    ...read(page)
      .replaceAll(/^ *```[^]*?^ *```/gm, '')
      .matchAll(/`([^`]+)`/g),
  ].map(([, text]) => text),
);
