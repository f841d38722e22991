// npm run soak [-- --trials N --seed TEXT]   mixed trials in shuffled order
// npm run soak -- --pages DIR                the pages of a folder, in several orders
// Both run beside a busy loop, and exit 1 if a verdict is wrong or inconclusive, or a cluster is lost.
import { spawn } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { withRunner } from '../harness/commands/check/runner.js';
import { soakOrder } from './soak/order.mjs';
import { soakTrials } from './soak/trials.mjs';

const { values } = parseArgs({
  options: {
    trials: { type: 'string', default: '2000' },
    seed: { type: 'string', default: '1' },
    pages: { type: 'string' },
  },
});
const { trials, seed, pages } = values;
if (!/^[1-9]\d*$/.test(trials)) throw new Error('--trials must be a positive whole number');

// A TMPDIR of its own keeps it from the warm cluster, and tells its processes from any others.
const folder = realpathSync(mkdtempSync(join(tmpdir(), 'soak-')));
process.env.TMPDIR = folder;
// It spins for as long as this process is its parent.
const busy = spawn(process.execPath, ['-e', `while (process.ppid === ${process.pid});`], { stdio: 'ignore' });

let clusters = 0;
const stop = new AbortController();
process.once('SIGINT', () => stop.abort());
const task = {
  signal: stop.signal,
  notice: console.error,
  progress(line) {
    if (line.startsWith('Starting a local cluster')) clusters++;
    if (line.startsWith('The cluster failed')) console.error(line);
  },
};
try {
  const faults = await withRunner(task, (runner) =>
    pages
      ? soakOrder(runner, { root: resolve(pages), seed })
      : soakTrials(runner, { count: Number(trials), seed, folder }),
  );
  console.log(`\nSeed: ${seed}. Wrong or inconclusive: ${faults}. Clusters started: ${clusters}.`);
  process.exitCode = faults === 0 && clusters === 1 ? 0 : 1;
} finally {
  busy.kill();
  rmSync(folder, { recursive: true, force: true });
}
