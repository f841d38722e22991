import fc from 'fast-check';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import type { Report } from '../../../harness/model/result/schema.js';
import { render } from '../../../harness/report/render.js';
import { mixedComparison, mixedRun, passed, QUOTE, run } from '../../support/reports.js';
import { hostileReport, rowCount, SEEDED } from './hostile.js';
import { findProgram } from './programs.js';

const executablePath = findProgram('chromium');
let browser: Browser;

beforeAll(async () => {
  if (executablePath) browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
});
beforeEach(({ skip }) => skip(!executablePath, 'chromium is not on PATH'));
afterAll(() => browser?.close());

/** Fails the test on any request, script error or breach of the page's policy. */
async function open(report: Report, options: BrowserContextOptions = {}): Promise<Page> {
  const page = await browser.newPage({ offline: true, ...options });
  const troubles: string[] = [];
  page.on('request', (request) => troubles.push(request.url()));
  page.on('console', (message) => troubles.push(message.text()));
  page.on('pageerror', (error) => troubles.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(troubles).toEqual([]);
  });
  await page.setContent(render(report, 'html'));
  return page;
}

function shown(page: Page, selector: string): Promise<string[]> {
  return page.locator(`${selector}:visible`).allTextContents();
}

test('the keyboard alone filters the table and closes a row, where failures start open', async () => {
  const page = await open(mixedComparison());
  expect(await shown(page, 'button')).toHaveLength(9);
  expect(await shown(page, '.details')).toHaveLength(4);

  for (const key of ['Tab', 'ArrowRight']) await page.keyboard.press(key);
  expect(await shown(page, 'button')).toEqual(['Basic Queue', 'Child', 'Hidden']);

  for (const key of ['Tab', 'Enter', 'Tab', 'Tab', 'Enter', 'Shift+Tab']) await page.keyboard.press(key);

  expect(await page.getByRole('button', { expanded: true }).allTextContents()).toEqual(['Child']);
  expect(await shown(page, 'del')).toEqual(['    memory:', '      quota: 0', '      limit: -1']);
  expect(await shown(page, 'mark')).toEqual(['  resources:']);
  expect(await shown(page, 'blockquote')).toEqual([QUOTE]);
  expect(await shown(page, 'dd')).toContain('Namespace interns');

  await page.keyboard.press('Space');
  expect(await shown(page, '.details')).toEqual([]);
});

test('a filter hides open rows, and pages with nothing to show', async () => {
  const page = await open(mixedRun());
  await page.getByRole('button', { name: 'Basic Queue' }).click();
  await page.getByRole('radio', { name: 'Skipped' }).check();
  expect(await shown(page, '.page')).toEqual(['docs/pods.md']);
  expect(await shown(page, '.details')).toEqual([]);
});

test('with scripts off, every row is open', async () => {
  expect(await shown(await open(mixedRun(), { javaScriptEnabled: false }), '.details')).toHaveLength(5);
});

test('it follows the colour scheme, and fits a phone', async () => {
  const page = await open(mixedComparison(), { colorScheme: 'light', viewport: { width: 360, height: 640 } });
  const background = 'getComputedStyle(document.body).backgroundColor';
  expect(await page.evaluate(background)).toBe('rgb(245, 246, 248)');
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await page.evaluate(background)).toBe('rgb(13, 16, 22)');
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
});

test('page text makes no element', async () => {
  const heading = '<img src=x> "&amp;" </script>';
  const page = await open(run([passed({ heading })]));
  expect(await shown(page, 'button')).toEqual([heading]);

  const reports = fc.sample(hostileReport, SEEDED);
  const counts = await page.evaluate(
    (sources) =>
      sources.map((source) => {
        const parsed = new DOMParser().parseFromString(source, 'text/html');
        return ['.entry', 'script', 'img, a, [src], td b, dd b'].map((query) => parsed.querySelectorAll(query).length);
      }),
    reports.map((report) => render(report, 'html')),
  );
  expect(counts).toEqual(reports.map((report) => [rowCount(report), 1, 0]));
});
