// Writes every file that is not written by hand.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeEvidence } from './generate/evidence.mjs';
import { kubectlTable } from './generate/kubectl-table.mjs';
import { referenceFiles } from './generate/reference.mjs';

for (const [path, text] of Object.entries(referenceFiles())) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
writeFileSync('environments/kubectl.json', await kubectlTable());
await writeEvidence();
