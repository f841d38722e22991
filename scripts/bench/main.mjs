// npm run bench [-- DOCS [FLAGS]]: docprobe against the floor and the peer, as ratios within one run.
// DOCS is a folder of real docs, to check once more. ROUNDS sets how many runs each median is taken over.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createReadStream, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { markdownTable } from 'markdown-table';
import { getLocalPrograms } from '../../harness/cluster/local/programs.js';
import { dumpOf, storedPod } from '../../test/support/dumps.js';
import { LOCAL } from '../../test/support/options.js';
import { floor } from './floor.mjs';
import {
  writeChangedCrd,
  writeCommands,
  writeDeployment,
  writeLinkedPages,
  writeQueues,
  writeRemoteFiles,
  writeRepository,
} from './inputs.mjs';
import { peakMemory } from './memory.mjs';
import { peer } from './peer.mjs';

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const DOCS = process.argv.slice(2);
const QUEUES = 200;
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

/** The seconds of CPU that the children of this process have used, once ended. Linux counts in hundredths. */
function childrenCpu() {
  const fields = readFileSync('/proc/self/stat', 'utf8').replace(/.*\) /, '').split(' ');
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

/** A site whose remote.md has its files pinned, and in the cache. */
async function lockedSite(root) {
  const server = createServer(({ url = '' }, response) => createReadStream(join(root, url)).pipe(response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  writeRemoteFiles(root, 30, `http://127.0.0.1:${port}`);
  await docprobe('lock', '--root', root);
  server.close();
  return root;
}

async function measure() {
  const programs = await getLocalPrograms(LOCAL, task);
  const queues = writeQueues(join(folder, 'queues'), QUEUES);
  const web = writeDeployment(join(folder, 'web'), 300);
  const repository = writeRepository(join(folder, 'repository'), 63_000);
  const changed = writeChangedCrd(join(folder, 'changed'), 200);
  const commands = writeCommands(join(folder, 'commands'), 100);
  const linked = writeLinkedPages(join(folder, 'linked'), 2000);
  const locked = await lockedSite(join(folder, 'locked'));
  const plain = (...flags) => docprobe('check', join(web, 'page.md'), ...flags);
  // The first run also fills the cache of schemas.
  await plain();
  const memory = { plain: await peakMemory(plain()), page: await peakMemory(docprobe('compare', ...PAGES)) };
  for (let round = 0; round < ROUNDS; round++) {
    // Most ratios rest on the floor, and so short a job varies much.
    for (let repeat = 0; repeat < 2; repeat++) record('floor', await floor(programs));
    await time('cold', docprobe('compare', ...PAGES), /3 fixed/);
    await time('plain', plain(), /\b1 ran\b/);
    await time('crds', plain('--crds', join(web, 'crds')), /\b1 ran\b/);
    await time('changed', docprobe('compare', '--base', 'HEAD', '--root', changed), /1 broken/);
    await time('commands', docprobe('check', commands), /\b80 accepted\b.* 0 failed/);
    rmSync(join(linked, 'docprobe.yaml'), { force: true });
    await time('init', docprobe('init', '--root', linked), /2,?000 examples/);
    for (const page of ['local', 'remote'])
      await time(page, docprobe('check', join(locked, `${page}.md`)), /\b30 ran\b/);
    const before = childrenCpu();
    await time('base, wall', docprobe('compare', '--base', 'HEAD', '--root', repository), /Nothing needed trying/);
    record('base', childrenCpu() - before);
  }
  record('peer', await peer(PAGES, folder, task));
  await docprobe('up');
  for (let round = 0; round < ROUNDS; round++) await time('warm', docprobe('compare', ...PAGES), /3 fixed/);
  const tally = new RegExp(`\\b${QUEUES * 0.75} ran\\b.* ${QUEUES * 0.25} failed`);
  for (let round = 0; round < ROUNDS; round++) await time('queues', docprobe('check', queues, '--jobs=1'), tally);
  await docprobe('down');
  const dump = join(folder, 'dump.json');
  writeFileSync(dump, dumpOf({ nodes: 500, podsPerNode: 10, waiting: storedPod('acme-big', {}, 12) }));
  await time('dump', docprobe('repro', dump, '--bundle', join(folder, 'bundle')), /no node has room/);
  await docprobe('down');
  if (DOCS.length === 0) return memory;
  const docs = docprobe('check', ...DOCS);
  return { ...memory, docs: (await Promise.all([peakMemory(docs), time('docs', docs, / ran\b/)]))[0] };
}

function table(memory) {
  const seconds = (value) => `${value.toPrecision(3)} s`;
  const row = (label, name, bytes) => [
    label,
    seconds(median(name)),
    `${(median(name) / median('floor')).toFixed(2)} × floor`,
    bytes ? `${(bytes / 1e9).toFixed(2)} GB` : '',
  ];
  const verdict = median('queues') / QUEUES;
  return markdownTable([
    ['Job', 'Time', 'Ratio', 'Memory'],
    ['The floor', seconds(median('floor')), '', ''],
    ['A verdict of the peer', seconds(median('peer')), '', ''],
    row('The queue page, cold', 'cold', memory.page),
    row('The same, warm', 'warm'),
    row('A page with one plain Deployment, cold', 'plain', memory.plain),
    row('The same, given 300 CRDs that it does not use', 'crds'),
    [
      `A verdict, over ${QUEUES} Queues`,
      seconds(verdict),
      `${(median('peer') / verdict).toFixed(1)} × the peer's speed`,
      '',
    ],
    row('A pull request that changes one CRD, beside 200 pages of other kinds', 'changed'),
    row('A page of 100 different kubectl commands', 'commands'),
    row('`init` of 2,000 pages with 40 links each', 'init'),
    [
      '30 pinned manifests',
      seconds(median('remote')),
      `${(median('remote') / median('local')).toFixed(2)} × the same in the checkout`,
      '',
    ],
    ['`--base`, 63,000 files, an unrelated YAML file added', `${seconds(median('base'))} of CPU`, '', ''],
    row('`repro` of 500 nodes and 5,000 pods', 'dump'),
    ...(memory.docs ? [row('The given docs, cold', 'docs', memory.docs)] : []),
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
