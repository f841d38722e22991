import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { chromium } from 'playwright-core';
import { findOnPath } from '../../harness/cluster/programs/find-on-path.js';

const PAGES = ['docs-under-test/queues/before.md', 'docs-under-test/queues/after.md'];

/** Tries the queue page in a copy with no git history, since a committed report cannot name its own commit. */
export async function writeEvidence() {
  const copy = mkdtempSync(join(tmpdir(), 'evidence-'));
  try {
    cpSync('docs-under-test', join(copy, 'docs-under-test'), { recursive: true });
    const files = { markdown: 'reports/queues.md', terminal: 'reports/queues.txt', json: 'reports/queues.json' };
    const outputs = Object.entries({ ...files, html: join(copy, 'queues.html') }).map(
      ([format, file]) => `--output=${format}=${resolve(file)}`,
    );
    await execa(process.execPath, [resolve('dist/cli.js'), 'compare', ...PAGES, '--root=.', ...outputs], { cwd: copy });
    for (const name of ['quick-start', 'tutorial']) {
      const args = [
        'check',
        `docs-under-test/${name}.md`,
        '--root=.',
        `--output=terminal=${resolve(`reports/${name}.txt`)}`,
      ];
      await execa(process.execPath, [resolve('dist/cli.js'), ...args], { cwd: copy, reject: false });
    }
    await photograph(join(copy, 'queues.html'), 'docs/report.png');
  } finally {
    rmSync(copy, { recursive: true });
  }
}

async function photograph(html, path) {
  const executablePath = findOnPath(['chromium', 'chromium-browser', 'google-chrome']);
  if (!executablePath) return console.error(`Chromium is not on PATH, so ${path} stays as it is.`);
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage({ viewport: { width: 1100, height: 600 } });
  await page.goto(`file://${html}`);
  await page.getByText('One team').first().click();
  await page.screenshot({ path, fullPage: true });
  await browser.close();
}
