import { markdownTable } from 'markdown-table';
import wrapAnsi from 'wrap-ansi';
import type { Finding, Report } from '../../model/result/schema.js';
import { blockersOf, doubtsOf, fixedErrorsOf, oldErrorsOf, warningsOf, withoutRepeats } from '../findings.js';
import { columnsOf } from '../provenance.js';
import { byPage, type ShownRow } from '../rows.js';
import { plainLines } from '../text.js';
import { changeOf, type Fact, trialOf, verdictOf, whyBlocking } from '../verdict.js';
import { code, codeBlock, literal, prose } from './escape.js';
import type { Section } from './fit.js';

const MOST_VALUES = 20;
/** A longer line of a code block scrolls out of sight in a comment. */
const QUOTE_WIDTH = 96;

/** One table with a Page column, since a table for each page could not put all changed rows first. */
export function tableSection(report: Report, entries: ShownRow[], paged: boolean): Section<string[]> {
  const head = [...(paged ? ['Page'] : []), ...columnsOf(report).map(literal)];
  const items = entries.map((entry) => {
    const name = entry.url
      ? `[${literal(entry.name)}](${entry.url}) ${literal(entry.aside)}`.trim()
      : literal(`${entry.name} ${entry.aside}`);
    const example = [...(paged ? [code(entry.page)] : []), name];
    const after = prose(verdictOf(entry.after));
    if (report.kind === 'run') return [...example, after];
    const change = literal(changeOf(entry));
    return [...example, prose(verdictOf(entry.before)), after, entry.blocking ? `**${change}**` : change];
  });
  return { items, noun: 'row', draw: (rows) => markdownTable([head, ...rows], { alignDelimiters: false }) };
}

interface DrawnFinding {
  title: string;
  text: string;
  isBlocking: boolean;
}

/** Those that block come first. */
export function findingsSection(report: Report, entries: ShownRow[]): Section<DrawnFinding> {
  const under = (title: string, findingsOf: (entry: ShownRow) => Finding[]): DrawnFinding[] =>
    withoutRepeats(entries, findingsOf).flatMap(([entry, findings]) => {
      const isBlocking = findingsOf === blockersOf;
      const why = isBlocking && report.kind === 'comparison' ? ` (${whyBlocking(entry)})` : '';
      return findings.map((finding) => ({ title, text: drawFinding(entry, why, finding), isBlocking }));
    });
  const items = [
    ...under(report.kind === 'run' ? 'Failures' : 'What blocks', blockersOf),
    ...under('Inconclusive', doubtsOf),
    ...under('What was wrong before', fixedErrorsOf),
    ...under(report.kind === 'run' ? 'Known failures' : 'Still failing', oldErrorsOf),
    ...under('Warnings', (entry) => warningsOf(entry.after)),
  ];
  const draw = (kept: DrawnFinding[]): string =>
    kept
      .map(({ title, text }, index) => (kept[index - 1]?.title === title ? text : `#### ${title}\n\n${text}`))
      .join('\n\n');
  return { items, noun: 'finding', draw };
}

function drawFinding({ name }: ShownRow, why: string, { file, line, message, rule, quote }: Finding): string {
  const text = `**${literal(name)}**${why}, ${code(`${file}:${line}`)}: ${prose(message)} (${literal(rule)})`;
  return quote
    ? `${text}\n\n${codeBlock(wrapAnsi(plainLines(quote).join('\n'), QUOTE_WIDTH, { trim: false }).replace(/ +$/gm, ''), 'text')}`
    : text;
}

export function trialsSection(entries: ShownRow[]): Section<string> {
  const paged = byPage(entries).size > 1;
  const items = entries.flatMap((entry) => {
    const facts = trialOf(entry).map((fact) => `\n  ${drawFact(fact)}`);
    return facts.length > 0 ? [`- ${literal(entry.name)}${paged ? `, ${code(entry.page)}` : ''}${facts.join('')}`] : [];
  });
  return { items, noun: 'trial', draw: (kept) => `#### How each was tried\n\n${kept.join('\n')}` };
}

export function factsSection(facts: Fact[], lead: string): Section<string> {
  return { items: facts.map(drawFact), noun: 'line', draw: (kept) => lead + kept.join('\n') };
}

function drawFact([label, values]: Fact): string {
  const more = values.length > MOST_VALUES ? [`and ${values.length - MOST_VALUES} more`] : [];
  return `- ${label}: ${[...values.slice(0, MOST_VALUES).map(prose), ...more].join('; ')}`;
}
