import { readFileSync, writeFileSync } from 'node:fs';
import { withDiagrams } from './diagram.ts';

const PAGE = 'docs/design/workflows.md';

writeFileSync(PAGE, withDiagrams(readFileSync(PAGE, 'utf8')));
