import type { Report } from '../../model/result/schema.js';
import { nextStepsOf } from '../next-steps.js';
import { provenanceOf } from '../provenance.js';
import { byPage, entriesOf, isChanged, isQuiet, type ShownRow } from '../rows.js';
import { breakdownOf, headlineOf, latestRun, nothingToTry, omissionsOf, probeSentenceOf } from '../summary.js';
import { clip, count } from '../text.js';
import type { Fact } from '../verdict.js';
import { codeBlock, literal } from './escape.js';
import { fit } from './fit.js';
import { factsSection, findingsSection, tableSection, trialsSection } from './sections.js';

/** GitHub takes 65,536 characters in a comment. The rest is for whatever the poster adds, and for our joins. */
const BUDGET_BYTES = 63_000;
const FACTS_BYTES = 6_000;

/** What shows before anything is unfolded: with the provenance, about 30 lines. */
const OPEN_ROWS = 10;
const OPEN_FINDINGS = 3;

const TITLE = '### docprobe: ';

export const isMarkdownReport = (text: string): boolean => text.startsWith(TITLE);

export function markdown(report: Report): string {
  const title = `${TITLE}${headlineOf(report)}`;
  const warnings = fit(
    factsSection(
      omissionsOf(latestRun(report)).map((line) => ['Warning', [line]]),
      '',
    ),
    FACTS_BYTES,
  );
  if (nothingToTry(report)) return joined([title, warnings]);
  const counts = breakdownOf(report).filter(([label]) => label !== 'Warning');
  const steps = nextStepsOf(latestRun(report)).map((step): Fact => ['Next step', [step]]);
  const breakdown = fit(factsSection([...counts, ...steps], ''), FACTS_BYTES);
  const provenance = fit(factsSection(provenanceOf(report), '#### Measured on\n\n'), FACTS_BYTES);
  const command = report.command ? `To repeat it:\n\n${codeBlock(report.command, 'sh')}` : '';

  const entries = entriesOf(report).toSorted((a, b) => rankOf(a) - rankOf(b));
  const notable = report.kind === 'run' ? entries : entries.filter((entry) => !isQuiet(entry));
  const open = notable.slice(0, OPEN_ROWS);
  const rest = entries.filter((entry) => !open.includes(entry));
  const isPaged = byPage(entries).size > 1;
  const findings = findingsSection(report, entries);
  const openFindings = findings.items.filter(({ isBlocking }) => isBlocking).slice(0, OPEN_FINDINGS);
  const otherFindings = findings.items.slice(openFindings.length);

  // The evidence above is always kept. Each of the rest may take its share of what is still free.
  let free = BUDGET_BYTES - Buffer.byteLength([title, warnings, breakdown, provenance, command].join(''));
  const take = (draw: (bytes: number) => string, share: number): string => {
    const text = draw(free * share);
    free -= Buffer.byteLength(text);
    return text;
  };
  const table = take((bytes) => fit(tableSection(report, open, isPaged), bytes), 0.4);
  const blockers = take((bytes) => fit({ ...findings, items: openFindings }, bytes), 0.5);
  const moreRows = take((bytes) => fit(tableSection(report, rest, isPaged), bytes), 0.65);
  const moreFindings = take((bytes) => fit({ ...findings, items: otherFindings }, bytes), 0.85);
  const trials = take((bytes) => fit(trialsSection(entries), bytes), 1);
  const restNoun = rest.every(({ change }) => change === 'unchanged') ? 'unchanged row' : 'more row';
  return joined([
    title,
    table,
    literal(clip(probeSentenceOf(report) ?? '', 600)),
    blockers,
    warnings,
    folded(count(rest.length, restNoun), moreRows),
    folded(count(otherFindings.length, openFindings.length > 0 ? 'more finding' : 'finding'), moreFindings),
    folded('Counts, and how each was tried', joined([breakdown, trials]).trimEnd()),
    provenance,
    command,
  ]);
}

const joined = (paragraphs: string[]): string => `${paragraphs.filter(Boolean).join('\n\n')}\n`;

/** `summary` must hold no page text, since it stands in HTML. */
const folded = (summary: string, body: string): string =>
  body && `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;

function rankOf(entry: ShownRow): number {
  if (entry.blocking) return 0;
  if (isChanged(entry)) return 1;
  return entry.after?.status === 'failed' || entry.after?.status === 'inconclusive' ? 2 : 3;
}
