import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { getLocalPrograms } from '../../harness/cluster/local/programs.js';
import { shellWord } from '../../harness/report/text.js';
import { CLI } from '../support/cli.js';
import { describeUnless } from '../support/extras.js';
import { folderWith } from '../support/folder.js';
import { NO_NAMESPACES, RUNS, verdictsOf } from '../support/hazards.js';
import { LOCAL } from '../support/options.js';
import { block, brokenQueue, directive, pod, queue } from '../support/pages.js';
import { expectNoProcess, ownTmp, startCheck } from '../support/processes.js';

const PAGE = { 'page.md': block(queue('good')) };
const STACK_TRACE = /internal error|\n\s+at /;

/** The flags that put a shell script in place of a program. */
function withScript(name: string, script: string): string[] {
  const folder = folderWith({ [name]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(folder, name), 0o755);
  return ['--bin-dir', folder];
}

describe('a cluster that does not start', () => {
  it.each([
    ['etcd', 'etcd'],
    ['binder', 'kai-binder'],
  ])('exits 3, naming %s and its last log lines', async (program, name) => {
    const tmp = ownTmp();
    const args = withScript(program, 'seq 1000; echo "::error::its last words" >&2; exit 7');
    const { exitCode, stdout, stderr } = await startCheck(folderWith(PAGE), tmp, { args });
    expect({ exitCode, stdout }).toEqual({ exitCode: 3, stdout: '' });
    expect(stderr).toContain(`${name} exited with code 7`);
    expect(stderr).toContain('its last words');
    expect(stderr).not.toMatch(/^\s*(::|500$)/m);
    await expectNoProcess(tmp);
    expect(readdirSync(tmp)).toEqual([]);
  });
});

it('ends inconclusive, with exit 3 and the other results, when a process dies on two clusters', async () => {
  const task = { signal: new AbortController().signal, progress() {}, notice() {} };
  const real = (await getLocalPrograms(LOCAL, task))['kube-scheduler'];
  const args = withScript(
    'kube-scheduler',
    `case $1 in --config=*) kill -KILL $$ ;; esac\nexec ${shellWord(real)} "$@"`,
  );
  const config = { apiVersion: 'kubescheduler.config.k8s.io/v1', kind: 'KubeSchedulerConfiguration' };
  const page = block(queue('before')) + directive('walkthrough') + block(pod('during')) + block(config);
  const { exitCode, stdout } = await startCheck(folderWith({ 'page.md': page }), ownTmp(), { args });
  const lost = 'inconclusive cluster-failed kube-scheduler was ended by SIGKILL';
  expect([exitCode, verdictsOf(JSON.parse(stdout).examples)]).toEqual([3, [RUNS, lost, lost]]);
});

it('keeps its exit code and its files, and says nothing, when the reader of its output has left', async () => {
  const cwd = folderWith({ 'page.md': block(brokenQueue('broken')) });
  const child = startCheck(cwd, ownTmp(), { args: ['--output', 'json=run.json'] });
  child.stdout.destroy();
  expect(await child).toMatchObject({ exitCode: 1, stderr: '' });
  expect(JSON.parse(readFileSync(join(cwd, 'run.json'), 'utf8')).examples).toMatchObject([{ status: 'failed' }]);
});

describeUnless(NO_NAMESPACES, 'a full disk', () => {
  /** Runs `script` with a file system of `size` at $DISK, which only it can see, and the command in "$@". */
  function onDisk(size: string, script: string, disk: string) {
    const mounted = `mount -t tmpfs -o size=${size} disk "$DISK" || exit 99\n${script}`;
    const command = [process.execPath, CLI, 'check', 'page.md'];
    const options = { cwd: folderWith(PAGE), env: { DISK: disk, TMPDIR: ownTmp() }, reject: false };
    return execa('unshare', ['-Urm', 'sh', '-c', mounted, 'sh', ...command], options);
  }

  it.each([
    ["the cluster's first file", '4k', 'head -c 4096 /dev/zero > "$DISK/.full"'],
    ["the cluster's other files", '8k', ''],
    ['etcd', '1m', ''],
  ])('exits 3 and leaves nothing, with no room for %s', async (_, size, fill) => {
    const disk = ownTmp();
    const script = `${fill}\nTMPDIR=$DISK "$@"; code=$?; ls "$DISK"; exit $code`;
    const { exitCode, stdout, stderr } = await onDisk(size, script, disk);
    expect({ exitCode, stdout }).toEqual({ exitCode: 3, stdout: '' });
    expect(stderr).toMatch(/Make room.*TMPDIR/);
    expect(stderr).not.toMatch(STACK_TRACE);
    await expectNoProcess(disk);
  });

  it('exits 3 with no room for the report, and still writes it where there is room', async () => {
    const spare = join(folderWith(), 'run.json');
    const script = `head -c 4096 /dev/zero > "$DISK/.full"\n"$@" --output "html=$DISK/a" --output json=${shellWord(spare)} > "$DISK/b"`;
    const { exitCode, stderr } = await onDisk('4k', script, folderWith());
    expect([exitCode, stderr]).toEqual([3, expect.stringMatching(/cannot write.*no space left on device/)]);
    expect(verdictsOf(JSON.parse(readFileSync(spare, 'utf8')).examples)).toEqual([RUNS]);
  });
});
