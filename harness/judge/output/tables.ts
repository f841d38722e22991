// Compares the tables that `kubectl get` prints: their columns, names and values, but not ages, suffixes or addresses.

import { needsCrds } from '../../model/kube/groups.js';
import type { APIResource } from '../../model/kube/objects.js';
import { groupOf } from '../../model/kube/objects.js';
import { listed } from '../../plan/links/names.js';
import type { ShownOutput } from '../../plan/trial.js';
import type { Difference } from './difference.js';
import { isBlank, isSameName } from './names.js';

interface Table {
  /** The row of its header. */
  row: number;
  columns: string[];
  rows: { row: number; name: string; cells: Map<string, string> }[];
}

const HEADER = /^\s*(?:NAMESPACE +)?NAME(?: +[A-Z.…][A-Z\d ()/_.…-]*)?\s*$/;
/** The columns of built-in kinds that show what the page itself wrote. */
const WRITTEN =
  /^(?:TYPE|DATA|SCHEDULE|SUSPEND|VALUE|GLOBAL-DEFAULT|HOSTS|PORT\(S\)|SELECTOR|IMAGES|PROVISIONER|RECLAIMPOLICY)$/;
/** The columns that tell how far something has come. */
const PROGRESS = /STATUS|PHASE|STATE|READY|COMPLETIONS|FINISHED|ADMITTED|AVAILABLE|REASON|MESSAGE/;
/** Every cluster has others of these. */
const NOT_THE_PAGES = ['Node', 'Namespace', 'PersistentVolume', 'Event', 'CustomResourceDefinition'];

const cellsIn = (line: string): RegExpExecArray[] => [...line.matchAll(/\S+(?: \S+)*/g)];

function tablesIn(lines: string[]): Table[] {
  const tables: Table[] = [];
  let header: RegExpExecArray[] = [];
  for (const [row, line] of lines.entries()) {
    if (HEADER.test(line)) {
      header = cellsIn(line);
      tables.push({ row, columns: header.map(([text]) => text), rows: [] });
    } else if (/^\s*[a-z\d]/.test(line)) {
      const found = cellsIn(line);
      // A row with empty cells is read by where its others stand.
      const columnOf = ({ index }: RegExpExecArray, nth: number): string =>
        (found.length === header.length ? header[nth] : header.findLast((each) => each.index <= index + 1))?.[0] ?? '';
      const cells = new Map(found.map((cell, nth) => [columnOf(cell, nth), cell[0]]));
      const name = line.trim().split(/\s+/)[Number(header[0]?.[0].startsWith('NAMESPACE'))] ?? '';
      tables.at(-1)?.rows.push({ row, name, cells });
    }
  }
  return tables;
}

/** Undefined unless both have a table that the other can be held to. */
export function compareTables(output: ShownOutput, printed: string, resource: APIResource): Difference[] | undefined {
  const [shown, real] = [tablesIn(output.text.lines), tablesIn(printed.split('\n'))];
  const isOne = shown.length === 1 && real.length === 1;
  const pairs = shown.flatMap((table) => {
    const prefixOf = ({ rows }: Table): string | undefined => /^(\w+)[\w.]*\//.exec(rows[0]?.name ?? '')?.[1];
    const ours = isOne ? real[0] : real.find((each) => prefixOf(table) && prefixOf(each) === prefixOf(table));
    return ours ? [[table, ours] as const] : [];
  });
  if (pairs.length === 0) return undefined;
  return pairs.flatMap(([theirs, ours]) => {
    const isComparable = output.holdsFor !== 'columns' && !NOT_THE_PAGES.includes(resource.kind);
    const isCustom = needsCrds(groupOf(resource.apiVersion));
    const isWhole = !output.text.lines.some((line) => /\.{3}|…/.test(line));
    const found = [
      ...ofColumns(theirs, ours),
      ...(isComparable && output.holdsFor === 'rows' && isWhole ? ofRows(theirs, ours, output.steady) : []),
      ...(isComparable ? ofValues(theirs, ours, isCustom) : []),
    ];
    const isReplaceable = isOne && isWhole && isComparable && isAtSameStage(theirs, ours, output);
    return found.map((each) => ({ ...each, isReplaceable }));
  });
}

/** Authors cut a wide table short at its right, and leave out ages. */
function ofColumns(shown: Table, real: Table): Difference[] {
  const [theirs = '', ours = ''] = [shown, real].map(
    ({ columns }) => `${columns.join(' ').replace(/ AGE\b|(?<=\w)\.(?= |$)/g, '')} `,
  );
  if (ours.startsWith(theirs) || isBlank(theirs)) return [];
  const message = `the page shows the columns ${shown.columns.join(', ')}, and kubectl prints ${real.columns.join(', ')}`;
  return [{ message, row: shown.row }];
}

function ofRows(shown: Table, real: Table, steady: string[]): Difference[] {
  const [first] = shown.rows;
  if (!first) return [];
  if (
    !shown.rows.some(({ name }) => isBlank(name.slice(0, 1)) || real.rows.some((each) => isSameName(name, each.name)))
  ) {
    const message = `the page shows the name \`${first.name}\`, and kubectl prints ${listed(real.rows.slice(0, 5).map(({ name }) => name))}`;
    return [{ message, row: first.row }];
  }
  return steady.flatMap((workload) => {
    const [theirs = [], ours = []] = [shown, real].map(({ rows }) =>
      rows.filter(({ name, cells }) => cells.has('RESTARTS') && name.replace(/^pod\//, '').startsWith(`${workload}-`)),
    );
    const areUp = [theirs, ours].every(
      (rows) => rows.length > 0 && rows.every(({ cells }) => cells.get('STATUS') === 'Running'),
    );
    const message = `the page shows ${theirs.length} pods of ${workload}, and kubectl prints ${ours.length}`;
    return areUp && theirs.length !== ours.length ? [{ message, row: theirs[0]?.row ?? 0 }] : [];
  });
}

function ofValues(shown: Table, real: Table, isCustom: boolean): Difference[] {
  return shown.rows.flatMap(({ row, name, cells }) => {
    const ours = real.rows.find((each) => each.name === name);
    return [...cells].flatMap(([column, cell]) => {
      const printed = ours?.cells.get(column);
      const [a, b] = [cell, printed].map((each) => lastingPartOf(column, each, isCustom, cells.has('RESTARTS')));
      const message = `the page shows ${column} \`${cell}\` for ${name}, and kubectl prints \`${printed}\``;
      return a && b && a !== b ? [{ message, row }] : [];
    });
  });
}

/** What of a cell is the same for every reader, at any time. A sidecar may add to a pod's containers. */
function lastingPartOf(
  column: string,
  cell: string | undefined,
  isCustom: boolean,
  isPod: boolean,
): string | undefined {
  if (cell === undefined || isPod || isBlank(cell) || cell.includes(' ')) return undefined;
  if (isCustom) return PROGRESS.test(column) || /^[\d.:]|^(?:true|false)$/i.test(cell) ? undefined : cell;
  if (column === 'READY' || column === 'COMPLETIONS') return /\/(\d+)$/.exec(cell)?.[1];
  return WRITTEN.test(column) ? cell.replace(/:\d+(?=\/)/g, '') : undefined;
}

/** A count tells only of none, some or all, since a stale table has other numbers. */
const stageIn = (cell = ''): string => cell.replace(/^([1-9]\d*)(?:\/\1)?$/, 'all').replace(/^0\/\d+$/, 'none');

/** Whether the real table has all the shown rows, and shows them as far along. */
function isAtSameStage(shown: Table, real: Table, { holdsFor }: ShownOutput): boolean {
  const isAlike = ({ cells }: Table['rows'][number], ours: Table['rows'][number]): boolean =>
    [...cells].every(
      ([column, cell]) =>
        !PROGRESS.test(column) || !real.columns.includes(column) || stageIn(ours.cells.get(column)) === stageIn(cell),
    );
  return shown.rows.every((theirs) =>
    real.rows.some(
      (ours) =>
        (isSameName(theirs.name, ours.name) || (holdsFor === 'rows' && shown.rows.length === 1)) &&
        isAlike(theirs, ours),
    ),
  );
}

/** The printed table with the age that the page shows, since every object here is a moment old. */
export function withShownAge(printed: string[], shown: string[]): string[] {
  const age = tablesIn(shown)[0]?.rows[0]?.cells.get('AGE');
  const hasAgeLast = / AGE$/.test(printed[0] ?? '');
  return age && hasAgeLast ? printed.map((line, row) => (row > 0 ? line.replace(/\S+$/, () => age) : line)) : printed;
}
