import path from 'node:path';

const isWithin = (file, folder) => file === folder || file.startsWith(`${folder}/`);

/** An ESLint rule that lets a folder import only from the folders listed for it in `layers`. */
export function importDirection(layers, root) {
  const fromRoot = (file) => path.relative(root, file).replaceAll(path.sep, '/');
  const innermostFirst = Object.keys(layers).sort((a, b) => b.length - a.length);

  return {
    meta: { type: 'problem', schema: [] },
    create(context) {
      const layer = innermostFirst.find((folder) => isWithin(fromRoot(context.filename), folder));
      const allowed = layer ? [layer, ...layers[layer]] : [];

      function check({ source }) {
        if (!String(source?.value).startsWith('.')) return;
        const target = fromRoot(path.resolve(path.dirname(context.filename), source.value));
        if (allowed.some((folder) => isWithin(target, folder))) return;
        context.report({ node: source, message: `${layer ?? 'This folder'} may not import ${target}.` });
      }

      return {
        ImportDeclaration: check,
        ImportExpression: check,
        ExportAllDeclaration: check,
        ExportNamedDeclaration: check,
      };
    },
  };
}
