// A module hook that lets Node import TypeScript.
import { fileURLToPath } from 'node:url';
import { transformFileSync } from '@swc/core';

const options = {
  swcrc: false,
  sourceMaps: 'inline',
  inlineSourcesContent: false,
  jsc: { parser: { syntax: 'typescript' }, target: 'es2023', experimental: { keepImportAttributes: true } },
};

export function load(url, context, next) {
  if (!new URL(url).pathname.endsWith('.ts')) return next(url, context);
  return {
    format: 'module',
    source: transformFileSync(fileURLToPath(url), options).code,
    shortCircuit: true,
  };
}
