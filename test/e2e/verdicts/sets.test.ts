// Sets of pages, each with a table of the right verdicts. test/fixtures/sets/README.txt has their form.

import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { packagePath } from '../../../harness/base/package.js';
import type { Result } from '../../../harness/model/result/schema.js';
import { docprobe } from '../../support/cli.js';
import { folderWith } from '../../support/folder.js';
import { verdictOf } from '../../support/labels.js';
import { block, directive, pod, shell } from '../../support/pages.js';

const folderOf = (set: string) => packagePath(`test/fixtures/sets/${set}`);

function holds(result: Result | undefined, statuses: string, outcome: string, says: string): boolean {
  if (!result) return statuses.includes('absent');
  if (statuses === 'warned') return result.findings.length > 0;
  if (statuses === 'quiet') return result.status === 'passed' && result.findings.length === 0;
  const isSaid = result.status !== 'failed' || JSON.stringify(result).includes(says);
  return (
    statuses.includes(result.status) && (statuses.includes('|') || (['', result.outcome].includes(outcome) && isSaid))
  );
}

async function wrongRowsOf(set: string, args: string[] = []): Promise<{ wrong: string[]; examples: Result[] }> {
  const { stdout } = await docprobe(folderOf(set), ['check', '.', '--root=.', '--format=json', ...args]);
  const { examples } = JSON.parse(stdout);
  const rows = readFileSync(join(folderOf(set), 'expected.tsv'), 'utf8')
    .trimEnd()
    .split('\n')
    .slice(1);
  const wrong = rows.filter((row) => {
    const [page, line, status, outcome, says] = row.split('\t');
    return !holds(
      examples.find((each: Result) => each.page === page && each.line === Number(line)),
      status,
      outcome,
      says,
    );
  });
  return { wrong, examples };
}

it.each(['tutorials', 'walkthroughs', 'kueue-walkthrough', 'first-runs', 'real-fixes', 'site-tools'])(
  'gives the right verdicts on %s',
  async (set) => expect((await wrongRowsOf(set)).wrong).toEqual([]),
);

it('follows what an operator makes, and quotes its log where it makes nothing', async () => {
  const bin = folderWith({
    oven: `#!/bin/sh\nexec '${process.execPath}' '${folderOf('own-operator')}/oven.cjs' "$@"\n`,
  });
  chmodSync(join(bin, 'oven'), 0o755);
  const { wrong, examples } = await wrongRowsOf('own-operator', ['--addon=oven.yaml', `--bin-dir=${bin}`]);
  expect(wrong).toEqual([]);
  expect(examples.find(({ page }) => page === 'operator-only-logs.md')?.reason?.message).toContain('unknown fuel');
});

it("takes an operator's CRDs from its chart, under the add-on's values", async () => {
  const crd = readFileSync(
    join(folderOf('own-operator'), 'crds', readdirSync(join(folderOf('own-operator'), 'crds'))[0]),
    'utf8',
  );
  const root = folderWith({
    'chart/Chart.yaml': 'apiVersion: v2\nname: oven\nversion: 1.0.0',
    'chart/templates/crd.yaml': `{{ if .Values.crds }}\n${crd}\n{{ end }}`,
    'oven.yaml': stringify({
      name: 'oven',
      crds: ['chart'],
      values: { crds: true },
      args: [`\${healthPort}`],
      keepsToLoopback: true,
    }),
    'bin/oven': `#!/bin/sh\nexec '${process.execPath}' '${folderOf('own-operator')}/oven.cjs' "$@"\n`,
    'page.md': block('apiVersion: bakery.example.com/v1\nkind: Oven\nmetadata: { name: a }\nspec: { racks: 1 }'),
  });
  chmodSync(join(root, 'bin/oven'), 0o755);
  const { stdout } = await docprobe(root, ['check', 'page.md', '--addon=oven.yaml', '--bin-dir=bin', '--format=json']);
  expect(JSON.parse(stdout).examples).toMatchObject([{ status: 'passed', outcome: 'running' }]);
});

it('rewrites stale output in place, keeps its margin, and counts what it compared', async () => {
  const stale = ['NAME   TYPE        CLUSTER-IP   PORT(S)', 'till   ClusterIP   10.0.0.9     81/TCP'].join('\n');
  const commands = `$ kubectl create service clusterip till --tcp=80\n$ kubectl get service till\n${stale}`;
  const root = folderWith({
    'page.md': `- Run:\r\n\r\n${shell(commands)
      .replace(/^(?=.)/gm, '  ')
      .replaceAll('\n', '\r\n')}`,
  });
  expect((await docprobe(root, ['check', 'page.md'])).stdout).toContain('Shown output: 1 compared, 1 different');
  await docprobe(root, ['fix', 'page.md', '--write']);
  expect(readFileSync(join(root, 'page.md'), 'utf8')).toMatch(
    /till\r\n {2}NAME .*EXTERNAL-IP.*\r\n {2}till .* 80\/TCP.*\r\n {2}```\r\n/,
  );
});

it('shows progress in a log, and reports what it has when it is interrupted', async () => {
  const page = block(pod('quick')) + directive('expect running for=170s') + block(pod('slow'));
  const root = folderWith({ 'page.md': page });
  const running = docprobe(root, ['check', 'page.md', '--format=json'], { env: { DOCPROBE_TIMEOUT_SCALE: '0.4' } });
  let log = '';
  running.stderr.on('data', (chunk) => {
    log += chunk;
    if (/Trying 2 of 2/.test(log)) running.kill('SIGINT');
  });
  const { stdout, exitCode } = await running;
  expect(exitCode).toBe(130);
  expect(JSON.parse(stdout).examples.map(verdictOf)).toEqual(['passed running', 'inconclusive interrupted']);
});
