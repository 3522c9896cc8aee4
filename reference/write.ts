import { writeFileSync } from 'node:fs';
import { generatedFiles } from './index.ts';

for (const [file, text] of Object.entries(generatedFiles())) writeFileSync(file, text);
