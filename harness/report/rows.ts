import { groupBy } from '../base/group.js';
import type { Report, Result, Row, Run } from '../model/result/schema.js';
import { warningsOf } from './findings.js';

/** A row as every format shows it. A run has rows too: they have no `before`, and block when they fail the check. */
export interface ShownRow extends Row {
  page: string;
  /** The heading, with the line where the heading alone would not find the example. */
  name: string;
  /** A renamed heading and short prerequisites, in brackets; or empty. */
  aside: string;
  /** The address of its line, where the commit that was tried can be browsed. */
  url?: string;
}

const LONGEST_PREREQUISITES = 40;

export function entriesOf(report: Report): ShownRow[] {
  const rows = report.kind === 'run' ? report.examples.map(rowOf) : report.rows;
  // A removed example is listed under the name that its page has now.
  const renames = new Map(
    rows.flatMap(({ before, after, moved }) => (before && after && !moved ? [[before.page, after.page]] : [])),
  );
  const pageOf = ({ before, after }: Row): string =>
    after?.page ?? renames.get(before?.page ?? '') ?? before?.page ?? '';
  const keyOf = (row: Row): string => JSON.stringify([pageOf(row), row.heading]);
  const namesakes = groupBy(rows, keyOf);
  return rows.map((row) => ({
    ...row,
    page: pageOf(row),
    name: nameOf(row, namesakes.get(keyOf(row))?.length !== 1),
    aside: asideOf(row),
    url: urlOf(row.after ?? row.before, report.kind === 'run' ? report : row.after ? report.after : report.before),
  }));
}

/** A saved report may be a stranger's, so its address must be a plain one. */
function urlOf(result: Result | undefined, { revision }: Run): string | undefined {
  if (!result || revision?.dirty || !/^https:\/\/[\w.-]+(?:\/[\w.-]+)+$/.test(revision?.url ?? '')) return undefined;
  const path = result.page.toWellFormed().split('/').map(encodeURIComponent).join('/');
  return `${revision?.url}/${path.replace(/[()!*'~_]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)}?plain=1#L${result.line}`;
}

function rowOf(result: Result): Row {
  return { heading: result.heading, change: '', blocking: result.status === 'failed' && !result.known, after: result };
}

function nameOf({ heading, before, after }: Row, repeated: boolean): string {
  const line = after ? `line ${after.line}` : before ? `old line ${before.line}` : 'no line';
  if (heading.trim() === '') return `(${line})`;
  return repeated ? `${heading} (${line})` : heading;
}

function asideOf({ before, after, moved }: Row): string {
  const notes = moved ? [`from ${before?.page}`] : [];
  if (before?.heading && after && before.heading !== after.heading) notes.push(`was "${before.heading}"`);
  const needs = ((after ?? before)?.prerequisites ?? []).map((item) => item.replace(/ \(line \d+\)$/, '')).join(', ');
  if (needs && needs.length <= LONGEST_PREREQUISITES) notes.push(`with ${needs}`);
  return notes.length > 0 ? `(${notes.join('; ')})` : '';
}

export function byPage(entries: ShownRow[]): Map<string, ShownRow[]> {
  return groupBy(entries, (entry) => entry.page);
}

/** Whether a row of a comparison needs no reader: its verdict stands, and it proves and warns of nothing new. */
export function isQuiet(row: Row): boolean {
  const { before, after } = row;
  const oldWarnings = new Set(warningsOf(before).map(({ rule }) => rule));
  const isSame = before?.status === after?.status && warningsOf(after).every(({ rule }) => oldWarnings.has(rule));
  const provesSame = !row.probesDiffer && JSON.stringify(before?.expects) === JSON.stringify(after?.expects);
  return !isChanged(row) && isSame && provesSame;
}

export function isChanged(row: Row): boolean {
  return row.blocking || !['', 'unchanged', 'still-failing'].includes(row.change);
}
