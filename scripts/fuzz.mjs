// Damages real pages in memory, and reports each that trips extraction or planning.
// Usage: npm run fuzz -- [--seconds CPU_SECONDS] [--seed N] [--no-plan] FOLDER…
import { mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inspect, parseArgs } from 'node:util';
import { InputError } from '../harness/base/errors.js';
import { fixturesFor } from '../harness/commands/check/fixtures.js';
import { openUnpinned } from '../harness/commands/check/project.js';
import { withRunner } from '../harness/commands/check/runner.js';
import { planPage } from '../harness/plan/plan.js';
import { extractPage, readPage } from '../harness/read/reader/extract.js';
import { diskWorkspace } from '../harness/read/workspace/disk.js';
import { filesUnder } from '../harness/read/workspace/find-files.js';
import { overlay } from '../harness/read/workspace/workspace.js';
import { MARKS } from '../test/support/marks.mjs';

const { values: flags, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: {
    seconds: { type: 'string', default: '300' },
    seed: { type: 'string', default: '1' },
    'no-plan': { type: 'boolean' },
  },
});

const INSERTS = [...MARKS, '<<EOF', '---\n', '😀'];
const VALUES = [
  'null',
  '[]',
  '{}',
  '[null]',
  '-1',
  '1e99',
  '.nan',
  'true',
  '""',
  '<x>',
  '[[1]]',
  '{a: b}',
  '__proto__',
  'constructor',
  '!!binary aa',
  '!!set {a}',
];
const SLOW_SECONDS = 2;

let state = Number(flags.seed);
function below(limit) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * limit);
}
const pick = (list) => list[below(list.length)];
const cpuSeconds = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;

const pages = folders.flatMap((folder) => {
  const workspace = diskWorkspace(realpathSync(folder));
  return filesUnder(workspace, '.')
    .filter((path) => path.endsWith('.md'))
    .map((path) => ({ workspace, path, lines: readPage(workspace, path).split('\n') }))
    .filter(({ lines }) => lines.length < 300 && lines.some((line) => /apiVersion|kubectl/.test(line)));
});
if (pages.length === 0) throw new Error('Give a folder of pages with examples.');

/** Each gives the lines that take the place of one. */
const EDITS = [
  () => [],
  (line) => [line, line],
  (line) => [line, pick(pick(pages).lines)],
  (line) => [line.slice(below(4))],
  (line, at = below(line.length + 1)) => [line.slice(0, at) + pick(INSERTS) + line.slice(at + below(3))],
  (line) => [line.replace(/: .*/, () => `: ${pick(VALUES)}`)],
  (line) => [line.replace(/: .*/, () => `: ${pick(VALUES)}`)],
  (line) => [line.replace(/^( *)(\w+):$/, (_, margin, key) => `${margin}${key}: ${pick(VALUES)}\n${margin}was${key}:`)],
  (line) => [line.replace(/\w+(?=:)/, () => pick(VALUES))],
];

function damage(lines) {
  const copy = [...lines];
  for (let left = 1 + below(8); left > 0; left--) {
    const row = below(copy.length);
    copy.splice(row, 1, ...pick(EDITS)(copy[row] ?? ''));
  }
  return copy.join('\n');
}

/** What is wrong with how the page was read, if anything is. */
function flawOf({ workspace, path }, text, snapshot) {
  const page = extractPage(overlay(workspace, new Map([[path, Buffer.from(text)]])), path, { pasted: below(4) === 0 });
  for (const { place, faults, skip } of page.examples) {
    if (skip?.code === 'unreadable') return skip.message;
    for (const { file, line, column } of [place, ...faults.map((fault) => fault.place)]) {
      const length = page.texts.get(file)?.split('\n')[line - 1]?.length ?? -1;
      if (column < 1 || column > length + 1) return `a place is not in its file (${faults[0]?.rule})`;
    }
  }
  const stages = snapshot ? planPage(page, snapshot).flatMap((trial) => trial.stages) : [];
  return stages.find(({ skip }) => skip?.stack)?.skip?.stack;
}

async function prepareCluster() {
  const project = await openUnpinned(folders.slice(0, 1), {});
  const task = { signal: new AbortController().signal, progress() {}, notice: console.error };
  return withRunner(task, async (runner) => (await runner.sessionFor(project)).prepare(await fixturesFor(project)));
}

const snapshot = flags['no-plan'] ? undefined : (await prepareCluster()).snapshot;
const finds = new Set();
let runs = 0;
let kept;
for (const end = cpuSeconds() + Number(flags.seconds); cpuSeconds() < end; runs++) {
  const page = pick(pages);
  const [text, start] = [damage(page.lines), cpuSeconds()];
  let flaw;
  try {
    flaw = flawOf(page, text, snapshot);
  } catch (error) {
    if (!(error instanceof InputError)) flaw = inspect(error).split('\n').slice(0, 3).join('\n');
  }
  if (cpuSeconds() - start > SLOW_SECONDS) flaw ??= `slow on ${page.path}`;
  if (!flaw || finds.has(flaw)) continue;
  kept ??= mkdtempSync(join(tmpdir(), 'docprobe-fuzz-'));
  const file = join(kept, `${finds.add(flaw).size}.md`);
  writeFileSync(file, text);
  console.log(`${file}: ${flaw}`);
}
console.log(`${runs} damaged pages, ${finds.size} finds.`);
process.exitCode = finds.size > 0 ? 1 : 0;
