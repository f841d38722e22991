import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { FORMATS } from '../../harness/report/formats.js';
import { folderWith } from '../support/folder.js';
import { block, NO_LIMIT, pod, queue } from '../support/pages.js';
import { ownTmp, startCheck } from '../support/processes.js';

const HOSTILE = 'a|b <script>alert(1)</script> @someone \x1b[2J ##[error]marker\n::set-output name=marker::x';

it("keeps a page's text as text in every format, after a trip through the cluster", async () => {
  const heading = `# ${HOSTILE.replace('\n', ' ').replaceAll('<', '\\<')}\n\n`;
  const page =
    heading + block(queue('echo', { displayName: HOSTILE, resources: { cpu: NO_LIMIT } })) + block(pod(HOSTILE));
  const cwd = folderWith({ 'page.md': page });
  const args = FORMATS.flatMap((format) => ['--output', `${format}=${format}`]);
  const { exitCode, stdout, stderr } = await startCheck(cwd, ownTmp(), { args });
  expect({ exitCode, stderr }).toEqual({ exitCode: 1, stderr: '' });
  expect(JSON.parse(stdout).examples[0].findings[0].quote).toContain(HOSTILE);

  const report = (format: string) => readFileSync(join(cwd, format), 'utf8');
  for (const format of FORMATS) {
    expect(report(format), format).toContain('marker');
    expect(report(format), format).not.toContain('\x1b');
    expect(report(format), format).not.toMatch(/##\[|^\s*::set-output/m);
  }
  for (const format of ['html', 'junit']) expect(report(format), format).not.toContain('<script>alert');
  const prose = report('markdown').replace(/(`+)[\s\S]*?\1/g, '');
  expect(prose).not.toMatch(/(?<!\\)<script|\s@someone|a\|b/);
});
