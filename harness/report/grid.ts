// The table of `vary`: a row for each combination of values, and a column for each probe.
import { markdownTable } from 'markdown-table';
import type { Probe, Result, Run } from '../model/result/schema.js';
import type { Format } from './formats.js';
import { json } from './json.js';
import { codeBlock, literal } from './markdown/escape.js';
import { provenanceOf } from './provenance.js';
import { render } from './render.js';
import { painter } from './terminal/paint.js';
import { drawTable } from './terminal/table.js';
import type { TerminalOptions } from './terminal/terminal.js';
import { plain } from './text.js';
import { describeProbe, verdictOf } from './verdict.js';

export type Grid = Omit<Run, 'kind' | 'examples'> & {
  kind: 'grid';
  rows: (Result & { values: Record<string, string>; probes: Probe[] })[];
};

const cellOf = (probe: Probe | undefined): string =>
  !probe
    ? '—'
    : probe.outcome === 'running'
      ? 'Running'
      : `Pending${probe.message ? `: ${probe.message.split(/[:.]/)[0]}` : ''}`;

export function renderGrid(grid: Grid, format: Format, { width, color = false }: TerminalOptions = {}): string {
  const { rows, ...rest } = grid;
  const probes = rows.map((row) => row.probes).reduce((a, b) => (b.length > a.length ? b : a));
  const ends = rows.map((row) => row.probes.map((probe) => `${describeProbe(probe)} is ${probe.outcome}`).join('; '));
  const run: Run = {
    ...rest,
    kind: 'run',
    examples: rows.map((row, index) => ({ ...row, end: ends[index] || undefined })),
  };
  const head = [...Object.keys(rows[0]?.values ?? {}), 'Result', ...probes.map((_, index) => `Probe ${index + 1}`)];
  const body = rows.map((row) => [
    ...Object.values(row.values),
    verdictOf(row),
    ...probes.map((_, index) => cellOf(row.probes[index])),
  ]);
  const facts = [
    ...probes.map((probe, index) => `Probe ${index + 1}: ${describeProbe(probe)}`),
    ...provenanceOf(run).map(([label, values]) => `${label}: ${values.join('; ')}`),
  ];
  if (format === 'json') return json(grid);
  if (format === 'terminal') {
    const table = drawTable(
      head,
      body.map((row) => row.map((text) => ({ text }))),
      width || 120,
      painter(color),
    );
    return `${[...table, '', ...facts.map(plain)].join('\n')}\n`;
  }
  if (format !== 'markdown') return render(run, format);
  const table = markdownTable(
    [head, ...body].map((row) => row.map(literal)),
    { alignDelimiters: false },
  );
  const repeat = grid.command ? `\nTo repeat it:\n\n${codeBlock(grid.command, 'sh')}\n` : '';
  return `### docprobe: one example, under ${rows.length} settings\n\n${table}\n\n${facts.map((fact) => `- ${literal(fact)}`).join('\n')}\n${repeat}`;
}
