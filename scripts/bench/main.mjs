// npm run bench [-- DOCS]: docprobe against the floor and the peer, as ratios within one run.
// DOCS is a folder of real docs: by default, KAI's source. ROUNDS sets how many medians are taken over.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { markdownTable } from 'markdown-table';
import { getLocalPrograms } from '../../harness/cluster/local/programs.js';
import { kaiSourceFolder } from '../../test/support/kai-source.js';
import { LOCAL } from '../../test/support/options.js';
import { floor } from './floor.mjs';
import { peakMemory } from './memory.mjs';
import { peer } from './peer.mjs';
import { writeQueues } from './queues.mjs';

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const DOCS = process.argv[2] ?? (await kaiSourceFolder());
const PAGES = ['docs-under-test/queues/before.md', 'docs-under-test/queues/after.md'];

// A TMPDIR of its own keeps the benchmark from a warm cluster of the user's, and `down` from stopping that.
const folder = mkdtempSync(join(tmpdir(), 'bench-'));
const task = { signal: new AbortController().signal, progress() {}, notice: console.error };
const node = (...args) => execa(process.execPath, args, { env: { TMPDIR: folder }, reject: false });
const docprobe = (...args) => node('dist/cli.js', ...args);

const samples = new Map();
function record(name, seconds) {
  samples.set(name, [...(samples.get(name) ?? []), seconds]);
  console.error(`${name}: ${seconds.toFixed(3)} s`);
}
const median = (name) => samples.get(name)?.toSorted((a, b) => a - b)[Math.floor(samples.get(name).length / 2)];

/** A time counts only if the output shows that the job was done right. */
async function time(name, subprocess, expected) {
  const { stdout, stderr, durationMs } = await subprocess;
  assert.match(stdout, expected, `${name}: ${stderr}\n${stdout.slice(-1000)}`);
  record(name, durationMs / 1000);
}

async function measure() {
  const programs = await getLocalPrograms(LOCAL, task);
  const [few, many] = [200, 2000].map((count) => writeQueues(join(folder, String(count)), count));
  const tally = (count) =>
    new RegExp(`${count * 0.75} ran, 0 only accepted, ${count * 0.25} failed, 0 skipped, 0 inconclusive`);
  await docprobe('setup');
  for (let round = 0; round < ROUNDS; round++) {
    // Most ratios rest on the floor, and so short a job varies much.
    for (let repeat = 0; repeat < 3; repeat++) record('floor', await floor(programs));
    await time('cold', docprobe('compare', ...PAGES), /3 fixed/);
    await time('docs', docprobe('check', DOCS), / 0 inconclusive/);
    record('peer', await peer(PAGES, folder, task));
    for (let repeat = 0; repeat < 5; repeat++) {
      await time('node', node('-e', '0'), /^$/);
      await time('help', docprobe('--help'), /Usage/);
    }
    await time('list', docprobe('list', DOCS), /examples on/);
    await docprobe('up');
    await time('warm', docprobe('compare', ...PAGES), /3 fixed/);
    await time('200', docprobe('check', few), tally(200));
    if (round === 0) await time('2000', docprobe('check', many), tally(2000));
    await docprobe('down');
  }
  return peakMemory(docprobe('check', DOCS));
}

function table(memory) {
  const seconds = (value) => `${value.toPrecision(3)} s`;
  const against = (label, name, base, baseName, target) => [
    label,
    seconds(median(name)),
    `${(median(name) / median(base)).toFixed(2)} × ${baseName}`,
    target,
  ];
  const gigabytes = (bytes) => `${(bytes / 1e9).toFixed(2)} GB`;
  return markdownTable([
    ['Job', 'Measured', 'Ratio', 'Target (aim)'],
    ['The floor', seconds(median('floor')), '', ''],
    ['A verdict of the peer', seconds(median('peer')), '', ''],
    against('The queue page, cold', 'cold', 'floor', 'floor', '2 (1.5)'),
    against('The queue page, warm', 'warm', 'floor', 'floor', '0.5 (0.25)'),
    [
      'A verdict, over 200 Queues',
      seconds(median('200') / 200),
      `${((median('peer') * 200) / median('200')).toFixed(1)} × faster than the peer`,
      '8 (25)',
    ],
    against('Real docs, cold', 'docs', 'floor', 'floor', '8 (4)'),
    against('`--help`', 'help', 'node', '`node -e 0`', '2'),
    against('`list` on real docs', 'list', 'node', '`node -e 0`', '30'),
    against('2,000 Queues', '2000', '200', '200 Queues', '11'),
    ['Peak memory, in all', gigabytes(memory.all), '', '1.3 (0.9) GB'],
    ['Peak memory, harness alone', gigabytes(memory.harness), '', '0.4 GB'],
  ]);
}

try {
  console.log(
    `${table(await measure())}\n\n${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}; medians of ${ROUNDS}.`,
  );
} finally {
  await docprobe('down');
  rmSync(folder, { recursive: true, force: true });
}
