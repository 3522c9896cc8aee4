import { build } from 'esbuild';

/** The names have no hash: the files are served with no-cache, and a page loads none of them later. */
export function buildWeb() {
  return build({
    entryPoints: {
      index: 'web/index.html',
      'assets/console': 'web/main.tsx',
      'assets/styles': 'web/styles/index.css',
      'assets/icon': 'web/icon.svg',
      'assets/chevron': 'web/chevron.svg',
    },
    loader: { '.html': 'copy', '.svg': 'copy' },
    external: ['./chevron.svg'],
    outdir: 'dist/web',
    bundle: true,
    minify: true,
    format: 'esm',
    target: ['chrome123', 'firefox120', 'safari17.5'],
    logLevel: 'warning',
  });
}
