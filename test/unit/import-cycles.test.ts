import { build } from 'esbuild';

/** Takes away, again and again, the files that import nothing that is left. Only cycles, and what leads to them, stay. */
function filesInCycles(importsOf) {
  const left = new Map(Object.entries(importsOf));
  for (let size = Infinity; left.size < size;) {
    size = left.size;
    for (const [file, imports] of left) if (!imports.some((other) => left.has(other))) left.delete(file);
  }
  return [...left.keys()];
}

test('the search finds a cycle', () => {
  expect(filesInCycles({ a: ['b'], b: ['a', 'c'], c: [] })).toEqual(['a', 'b']);
});

test('no file of the functions imports itself, however indirectly', async () => {
  const { metafile } = await build({
    entryPoints: ['functions/handlers/lambda/*.ts'],
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    outdir: 'unused',
    write: false,
    metafile: true,
  });
  const importsOf = Object.entries(metafile.inputs).map(([file, { imports }]) => [
    file,
    imports.map(({ path }) => path),
  ]);

  expect(filesInCycles(Object.fromEntries(importsOf))).toEqual([]);
});
