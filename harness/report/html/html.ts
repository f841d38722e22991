import { createHash } from 'node:crypto';
import type { Report } from '../../model/result/schema.js';
import { columnsOf, provenanceOf } from '../provenance.js';
import { byPage, entriesOf, type ShownRow } from '../rows.js';
import { breakdownOf, headlineOf, latestRun, nothingToTry, omissionsOf, probeSentenceOf } from '../summary.js';
import { disarm } from '../text.js';
import { drawFacts, drawRow, filtersOf } from './row.js';
import { SCRIPT } from './script.js';
import { STYLE } from './style.js';
import { type Html, h, verbatim } from './tag.js';

const FILTERS = ['all', 'blocking', 'changed', 'failed', 'inconclusive', 'passed', 'skipped'];

/** One file that needs no network. Its policy allows only our own style and script, in case an escape is ever missed. */
export function html(report: Report): string {
  const entries = entriesOf(report);
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${digestOf(STYLE)}; script-src ${digestOf(SCRIPT)}`;
  const page = h`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${{ markup: policy }}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>docprobe: ${headlineOf(report)}</title>
<style>${{ markup: STYLE }}</style>
</head>
<body>
<header class="${toneOf(entries)}">
<p class="brand"><b>docprobe</b> ${report.kind === 'run' ? 'check' : 'before and after'}</p>
<h1>${headlineOf(report)}</h1>
${provenanceOf(report)
  .filter(([label]) => label.startsWith('Versions'))
  .map(([label, values]) => h`<p class="brand">${label}: ${values.join(' · ')}</p>`)}
</header>
<main>
${entries.length > 0 && [drawFilters(report, entries), drawTable(report, entries), h`<p>${probeSentenceOf(report) ?? ''}</p>`]}
${(!nothingToTry(report) || omissionsOf(latestRun(report)).length > 0) && drawEvidence(report)}
</main>
<script>${{ markup: SCRIPT }}</script>
</body>
</html>
`;
  return page.markup.split('\n').map(disarm).join('\n');
}

function digestOf(source: string): string {
  return `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
}

function toneOf(entries: ShownRow[]): string {
  if (entries.some((entry) => entry.blocking)) return 'failed';
  if (entries.some((entry) => entry.after?.status === 'inconclusive')) return 'inconclusive';
  return entries.some((entry) => entry.after?.status === 'passed') ? 'passed' : 'skipped';
}

function drawFilters(report: Report, entries: ShownRow[]): Html {
  const all = entries.flatMap((entry) => filtersOf(report, entry));
  const choices = FILTERS.map((filter) => {
    const total = all.filter((each) => each === filter).length;
    const input = h`<input type="radio" name="filter" value="${filter}" autocomplete="off"${filter === 'all' && ' checked'}>`;
    return total > 0 && h`<label>${input}${filter.charAt(0).toUpperCase() + filter.slice(1)} <b>${total}</b></label>`;
  });
  return h`<div class="filters" role="radiogroup" aria-label="Show" hidden>${choices}</div>`;
}

function drawTable(report: Report, entries: ShownRow[]): Html {
  const columns = columnsOf(report);
  const groups = [...byPage(entries)].map(
    ([page, group], at) => h`<tbody>
<tr class="page"><th scope="rowgroup" colspan="${columns.length}">${page}</th></tr>
${group.map((entry, index) => drawRow(report, entry, `details-${at}-${index}`))}</tbody>`,
  );
  const head = columns.map((column) => h`<th scope="col">${column}</th>`);
  return h`<div class="card"><table class="${report.kind}"><thead><tr>${head}</tr></thead>${groups}</table></div>`;
}

function drawEvidence(report: Report): Html {
  const breakdown = breakdownOf(report);
  return h`<div class="evidence">
<section class="card"><h2>Measured on</h2>${drawFacts(provenanceOf(report))}</section>
${breakdown.length > 0 && h`<section class="card"><h2>Summary</h2>${drawFacts(breakdown)}</section>`}
</div>
${report.command && h`<section class="card"><h2>To repeat it</h2><pre class="command">${verbatim(report.command)}</pre></section>`}`;
}
