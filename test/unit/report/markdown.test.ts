import fc from 'fast-check';
import type { Root } from 'mdast';
import { toString as textOf } from 'mdast-util-to-string';
import { remark } from 'remark';
import remarkGfm from 'remark-gfm';
import { visit } from 'unist-util-visit';
import { expect, test } from 'vitest';
import type { Report } from '../../../harness/model/result/schema.js';
import { render } from '../../../harness/report/render.js';
import { plain } from '../../../harness/report/text.js';
import * as sample from '../../support/reports.js';
import { hostileReport, hostileText, rowCount, SEEDED } from './hostile.js';

const { comparison, failed, finding, passed, row, run } = sample;
const parser = remark().use(remarkGfm);

function parse(report: Report): Root {
  return parser.parse(render(report, 'markdown'));
}

function cellsOf(tree: Root): string[][] {
  const tables = tree.children.filter((node) => node.type === 'table');
  // A folded table repeats the head.
  return tables.flatMap((table, index) =>
    table.children.slice(index > 0 ? 1 : 0).map((cells) => cells.children.map((cell) => textOf(cell))),
  );
}

test('blocking rows come first, then other changes, then old failures', () => {
  const cells = cellsOf(parse(sample.mixedComparison()));
  expect(cells[1]).toEqual(['Basic Queue', 'Running', 'Pending: memory, "Limit is 0 GB"', 'broken, blocks']);
  expect(cells.map((cell) => cell.at(-1)).join('|')).toBe(
    'Change|broken, blocks|broken, blocks|no longer tested, blocks|fixed|inconclusive|added|removed|still failing|unchanged',
  );
});

test('it holds the evidence that a reviewer needs', () => {
  const report = sample.mixedComparison();
  report.after.revision = { commit: 'feedbee', dirty: true };
  const text = render(report, 'markdown');
  for (const evidence of [
    'Queue team-a: a pod with cpu 100m, memory 32Mi',
    'kai v0.16.9',
    'Simulated: the kubelet; GPUs',
    'Absent: a container runtime',
    'Supplied: Namespace interns',
    'Commit after: feedbee (with uncommitted changes)',
    '```sh\ndocprobe compare --base main\n```',
    sample.QUOTE,
  ]) {
    expect(text).toContain(evidence);
  }
  expect(text).not.toContain('Left out');
});

test.each([0, 35])('35 examples, of which %i break, show in about 30 lines', (broken) => {
  const rows = Array.from({ length: 35 }, (_, index) =>
    index < broken ? row('broken', passed(), failed(), { blocking: true }) : row('unchanged', passed(), passed()),
  );
  const text = render(comparison(rows), 'markdown');
  const open = text.replace(/(<\/summary>).*?<\/details>/gs, '$1').split('\n');
  expect(open.filter((line) => line !== '' && !line.startsWith('```')).length).toBeLessThan(33);
  expect(text.match(/^\| Basic Queue/gm)).toHaveLength(35);
});

test('a proved expectation stands in its row', () => {
  const report = run([passed({ expects: ['2 pods of low preempted'] }), passed({ expects: ['running on big'] })]);
  expect(cellsOf(parse(report)).map(([, cell]) => cell)).toEqual([
    'Result',
    'Running; as expected, 2 pods of low preempted',
    'Running on big, as expected',
  ]);
});

test('a heading reads the same once rendered', () => {
  const headings = hostileText.filter((heading) => heading.trim() !== '');
  const property = fc.property(headings, (heading) => {
    expect(cellsOf(parse(run([passed({ heading })])))[1]).toEqual([plain(`${heading} `).trim(), 'Running']);
  });
  fc.assert(property, SEEDED);
});

test('no string makes a link, a mention, HTML or a cell', () => {
  const ours = /^(root|heading|paragraph|text|strong|inlineCode|code|list|listItem|table|tableRow|tableCell)$/;
  const property = fc.property(hostileReport, (report) => {
    const tree = parse(report);
    visit(tree, (node) => {
      if (node.type === 'html') expect(node.value).toMatch(/^<details><summary>[\w ,]+<\/summary>$|^<\/details>$/);
      else expect(node.type).toMatch(ours);
      if (node.type === 'text') expect(node.value).not.toMatch(/@|#\d|GH-\d|:tada:|\$/);
    });
    const cells = cellsOf(tree);
    expect(cells).toHaveLength(rowCount(report) + 1);
    expect(new Set(cells.map((cell) => cell.length)).size).toBe(1);
    expect(tree.children.filter((node) => node.type === 'heading').map((node) => textOf(node))).toContain(
      'Measured on',
    );
  });
  fc.assert(property, SEEDED);
});

test('a long report keeps the blocking row and the evidence, and counts what it leaves out', () => {
  const old = Array.from({ length: 3000 }, (_, index) => failed({ heading: `队列 ${index}` }));
  const rows = old.map((result) => row('still-failing', result, result));
  const text = render(comparison([...rows, row('broken', passed(), failed(), { blocking: true })]), 'markdown');
  expect(Buffer.byteLength(text)).toBeLessThan(65_036);
  expect(text).toContain('| Basic Queue | Running |');
  expect(text).toContain('docprobe compare --base main');
  expect(text).toContain(`Left out for length: ${3000 - (text.match(/\| still failing \|/g)?.length ?? 0)} rows.`);
});

test.each(['队', '<', '`', '@|'])('strings of 20,000 × %s in every field stay within a comment', (piece) => {
  const huge = piece.repeat(20_000);
  const many = Array.from({ length: 30 }, () => huge);
  const findings = [finding({ message: huge, quote: huge, brief: huge, file: huge, rule: huge })];
  const report = run(
    many.map(() => failed({ heading: huge, page: huge, notes: [huge], findings })),
    { command: huge, toolVersion: huge, environment: { name: huge, versions: {}, simulated: many, absent: many } },
  );
  expect(Buffer.byteLength(render(report, 'markdown'))).toBeLessThan(65_036);
});
