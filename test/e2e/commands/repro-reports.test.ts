// Reports as people write them: with their own nodes, and with things left unsaid.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { docprobe } from '../../support/cli.js';
import { folderWith } from '../../support/folder.js';
import { gpus, object } from '../../support/hazards.js';
import { block, kaiPod } from '../../support/pages.js';
import { ownTmp } from '../../support/processes.js';

async function repro(report: string) {
  const [cwd, env] = [folderWith({ 'report.md': report }), { TMPDIR: ownTmp() }];
  const { stdout, exitCode } = await docprobe(cwd, ['repro', 'report.md', '--format=json'], { env });
  await docprobe(cwd, ['down'], { env });
  return {
    exitCode,
    run: JSON.parse(stdout),
    bundled: (file: string) => readFileSync(join(cwd, 'docprobe-repro', file), 'utf8'),
  };
}

it("uses only the report's node, supplies its Queue, and names what it did not use", async () => {
  const size = { cpu: '4', memory: '16Gi', pods: '50', 'nvidia.com/gpu': '1' };
  const { exitCode, run, bundled } = await repro(
    'I run KAI Scheduler v0.9.1, installed with `--set global.gpuSharing=false`.\n\n' +
      block(kaiPod('first', 'goats', {}, gpus(1))) +
      block(kaiPod('second', 'goats', {}, gpus(1))) +
      block(object('v1', 'Node', 'barn', { status: { allocatable: size, capacity: size } })),
  );
  expect([exitCode, run.examples.map(({ outcome }) => outcome)]).toEqual([1, ['running', 'pending', 'accepted']]);
  expect(run.examples[0].standIns).toEqual(['Queue goats']);
  expect(run.environment.simulated).toContain('the node barn, with 1 GPU');
  expect(run.warnings).toEqual([expect.stringContaining('v0.9.1'), expect.stringContaining('global.gpuSharing')]);
  expect(bundled('live-objects.yaml')).toContain('nodeName: barn');
  expect(bundled('logs/kai-scheduler.log')).toContain('second');
});

it('does not exit 0 when no pod was tried', async () => {
  expect((await repro(block(object('v1', 'ConfigMap', 'alone')))).exitCode).toBe(2);
});
