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

/** Each fenced block of a language, with where it is. */
export const blocksOf = (language) =>
  pages.flatMap((page) =>
    [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'))].map(
      ([, text], index) => [`${page} ${index + 1}`, text],
    ),
  );

export const documents = [
  ...blocksOf('yaml'),
  ...readdirSync('examples')
    .filter((name) => name.endsWith('.yaml'))
    .map((name) => [`examples/${name}`, read(`examples/${name}`)]),
].map(([where, text]) => [where, parse(text)]);
