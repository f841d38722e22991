import { expect, it } from 'vitest';
import { extractPage } from '../../../../harness/read/reader/extract.js';
import { workspaceOf } from '../reader/read.js';

const POD = 'kind: Pod\nmetadata:\n  name: otter\nspec:\n  hostname: otter';

it.each([
  ['single backticks', `My pod:\n\n\`apiVersion: v1\n${POD}\`\n\nWhy?\n`],
  [
    'prompts on some lines of a heredoc',
    `\`\`\`shell\n$ kubectl apply -f - <<EOF\n> apiVersion: v1\n${POD}\n> EOF\nerror: no\n\`\`\`\n`,
  ],
  ['no apiVersion', `My pod:\n\n${POD}\n\nWhy?\n`],
])('reads a report with %s', (_, text) => {
  const { examples } = extractPage(workspaceOf({ 'report.md': text }), 'report.md', { pasted: true });
  expect(examples).toMatchObject([{ faults: [], actions: [{ manifest: { value: { spec: { hostname: 'otter' } } } }] }]);
});
