import type { Report } from '../../model/result/schema.js';
import { adviceOnFailures, nextStepsOf } from '../next-steps.js';
import { columnsOf, provenanceOf } from '../provenance.js';
import { byPage, entriesOf, isQuiet, type ShownRow } from '../rows.js';
import {
  breakdownOf,
  headlineOf,
  latestRun,
  NOTHING_TO_TRY,
  nothingToTry,
  omissionsOf,
  probeSentenceOf,
} from '../summary.js';
import { disarm, plain } from '../text.js';
import { changeOf, type Fact, verdictOf } from '../verdict.js';
import { drawDetails } from './details.js';
import { changeStyle, painter, resultStyle } from './paint.js';
import { type Cell, drawTable, type TableRow } from './table.js';

export interface TerminalOptions {
  /** Default: false. */
  color?: boolean;
  /** The columns that the table may fill. Default: 100. */
  width?: number;
  /** Whether to list every row, however many. Default: false. */
  verbose?: boolean;
}

const DEFAULT_WIDTH = 100;
/** With more unchanged rows than this, a comparison only counts them. */
const MOST_QUIET_ROWS = 8;
/** With more examples than this, a run has no table, and shows only what is wrong. */
const MOST_RUN_ROWS = 30;

export function terminal(report: Report, options: TerminalOptions): string {
  if (nothingToTry(report)) {
    const warnings = omissionsOf(latestRun(report)).map((line) => plain(`Warning: ${line}`));
    return `${[NOTHING_TO_TRY, ...warnings].join('\n')}\n`;
  }
  // A terminal that does not know its size reports 0.
  const width = options.width || DEFAULT_WIDTH;
  const paint = painter(options.color ?? false);
  const all = entriesOf(report);
  const quiet = report.kind === 'comparison' && !options.verbose ? all.filter(isQuiet) : [];
  const isFolded = quiet.length > MOST_QUIET_ROWS;
  const isBrief = report.kind === 'run' && !options.verbose && all.length > MOST_RUN_ROWS;
  const entries = isFolded ? all.filter((entry) => !isQuiet(entry)) : all;
  const pages = byPage(entries);
  const isPaged = byPage(all).size > 1;
  const body = [...pages].flatMap(([page, group]): TableRow[] => [
    ...(isPaged ? [page] : []),
    ...group.map((entry) => cellsOf(report, entry)),
  ]);
  const steps = [...(isBrief ? adviceOnFailures(latestRun(report)) : []), ...nextStepsOf(latestRun(report))];
  const paragraphs = [
    entries.length > 0 && !isBrief ? drawTable(columnsOf(report), body, width, paint) : [],
    entries.length > 0 && !isBrief
      ? [probeSentenceOf(report) ?? []].flat().map((line) => paint('dim', plain(line)))
      : [],
    isFolded ? [paint('dim', `${quiet.length} rows whose verdicts stand are not shown. --verbose lists them.`)] : [],
    ...drawDetails(report, entries, width, paint, isBrief),
    [
      paint('bold', headlineOf(report)),
      ...breakdownOf(report).flatMap((fact) => drawFact(fact, width)),
      ...(isBrief ? [paint('dim', 'Passes and skips are not listed. --verbose lists them.')] : []),
    ],
    provenanceOf(report)
      .flatMap((fact) => drawFact(fact, width))
      .map((line) => paint('dim', line)),
    steps.length > 0 ? [paint('bold', 'Next steps:'), ...steps.map((step) => `  ${plain(step)}`)] : [],
  ];
  // Strings that are harmless apart can spell a command once they are joined.
  const texts = paragraphs.filter((lines) => lines.length > 0).map((lines) => lines.map(disarm).join('\n'));
  return `${texts.join('\n\n')}\n`;
}

function cellsOf(report: Report, entry: ShownRow): Cell[] {
  const name: Cell = { text: entry.name, aside: entry.aside };
  const after: Cell = { text: verdictOf(entry.after), style: resultStyle(entry.after) };
  if (report.kind === 'run') return [name, after];
  const before: Cell = { text: verdictOf(entry.before), style: resultStyle(entry.before) };
  return [name, before, after, { text: changeOf(entry), style: changeStyle(entry) }];
}

function drawFact([label, values]: Fact, width: number): string[] {
  const line = `${label}: ${plain(values.join('; '))}`;
  return line.length <= width || values.length === 1 ? [line] : [`${label}:`, ...values.map((v) => `  ${plain(v)}`)];
}
