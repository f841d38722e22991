import { ruleOf } from '../../addons/rules.js';
import type { Finding, Report, Result } from '../../model/result/schema.js';
import { errorsOf, fixedErrorsOf, placeOf, warningsOf } from '../findings.js';
import { isChanged, type ShownRow } from '../rows.js';
import { changeOf, type Fact, trialOf, verdictOf, whyBlocking } from '../verdict.js';
import { drawExcerpt, drawSource } from './listing.js';
import { type Html, h, prose, verbatim } from './tag.js';

/** The filters that show a row. Its status is that of the after side. */
export function filtersOf(report: Report, entry: ShownRow): string[] {
  const compared = report.kind === 'comparison';
  const filters = ['all', entry.after?.status, compared && isChanged(entry) && 'changed'];
  return [...filters, compared && entry.blocking && 'blocking'].filter((filter) => typeof filter === 'string');
}

/** Two table rows: the verdicts, and the details that they open. With scripts off, all stay open. */
export function drawRow(report: Report, entry: ShownRow, id: string): Html {
  const compared = report.kind === 'comparison';
  const tone = entry.blocking ? 'failed' : entry.change === 'fixed' ? 'passed' : isChanged(entry) ? 'notable' : 'quiet';
  const change = h`<td data-side="Change"><span class="pill ${tone}">${changeOf(entry)}</span></td>`;
  const opens = entry.blocking || entry.after?.status === 'failed' || warningsOf(entry.after).length > 0;
  return h`<tr class="entry" data-filters="${filtersOf(report, entry).join(' ')}"${opens && ' data-opens'}>
<th scope="row"><button type="button" aria-expanded="true" aria-controls="${id}">${entry.name}</button>
${entry.aside && h`<small>${entry.aside}</small>`}</th>
${compared && drawVerdict(entry.before, 'Before')}${drawVerdict(entry.after, compared ? 'After' : 'Result')}
${compared && change}</tr>
<tr class="details" id="${id}"><td colspan="${compared ? 4 : 2}">${drawDetails(report, entry)}</td></tr>
`;
}

function drawVerdict(result: Result | undefined, side: string): Html {
  const tone = !result ? 'absent' : result.known && result.status === 'failed' ? 'known' : result.status;
  return h`<td data-side="${side}"><span class="verdict ${tone}">${prose(verdictOf(result))}</span></td>`;
}

function drawDetails(report: Report, entry: ShownRow): Html {
  const { before, after } = entry;
  const result = after ?? before;
  const fixed = fixedErrorsOf(entry);
  const place: Fact[] = result ? [[after ? 'Page' : 'Was at', [`${result.page}:${result.line}`]]] : [];
  const reason = result?.status !== 'failed' && result?.reason;
  return h`<div class="panes"><div>
${report.kind === 'comparison' && entry.blocking && h`<p class="blocks">This blocks: ${whyBlocking(entry)}.</p>`}
${reason && h`<h3>Why it is ${result.status}</h3><p>${prose(reason.message)}</p>`}
${after?.status === 'failed' && h`<h3>What is wrong</h3>${errorsOf(after).map(drawFinding)}`}
${warningsOf(after).length > 0 && h`<h3>Warnings</h3>${warningsOf(after).map(drawFinding)}`}
${fixed.length > 0 && h`<h3>What was wrong before</h3>${fixed.map(drawFinding)}`}
${entry.url && h`<p><a href="${entry.url}">Open it on its page</a></p>`}
<h3>How it was tried</h3>${drawFacts([...place, ...trialOf(entry)])}
</div><div>${drawSource(entry)}</div></div>`;
}

function drawFinding(finding: Finding): Html {
  const remedy = ruleOf(finding.rule)?.remedy;
  return h`<div class="finding ${finding.severity}">
<p class="message">${prose(finding.message)}</p>
<p class="place">${placeOf(finding)} · ${finding.rule}</p>
${drawExcerpt(finding)}
${finding.quote && h`<figure><figcaption>The cluster said</figcaption><blockquote>${verbatim(finding.quote)}</blockquote></figure>`}
${remedy && h`<p class="remedy">${prose(remedy)}</p>`}
</div>`;
}

export function drawFacts(facts: Fact[]): Html {
  const items = facts.map(
    ([label, values]) => h`<dt>${label}</dt>${values.map((value) => h`<dd>${prose(value)}</dd>`)}`,
  );
  return h`<dl>${items}</dl>`;
}
