import { readdirSync } from 'node:fs';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { PROGRAMS } from '../../../../harness/base/cache.js';
import { lackOfRoom } from '../../../../harness/cluster/lack.js';
import { lackOfNamespaces } from '../../../../harness/cluster/local/namespaces.js';
import { docprobe } from '../../../support/cli.js';
import { folderWith } from '../../../support/folder.js';
import { useTools } from '../../cluster/programs/tools.js';

afterEach(() => void vi.unstubAllEnvs());

describe('setup', () => {
  it('says what the host lacks, and the remedy, even if no cluster then starts', async () => {
    useTools();
    const env = { DOCPROBE_NAMESPACES: 'off', DOCPROBE_CACHE_DIR: folderWith() };
    const { exitCode, stdout } = await docprobe(folderWith(), ['setup', '--source', 'packages'], { env });
    expect(exitCode).toBe(3);
    expect(stdout).toMatch(/DOCPROBE_NAMESPACES is off.*\n {2}Unset it\.\n\ngit is not on PATH.*\n {2}Install git\./);
  });

  it.each([
    ['1', /sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0$/],
    ['0', /^In a container/],
  ])('finds the switch that forbids namespaces (AppArmor: %s)', (value, remedy) => {
    vi.stubEnv('DOCPROBE_NAMESPACES', '');
    useTools({ unshare: 'echo "Operation not permitted" >&2; exit 1', ip: '' });
    expect(lackOfNamespaces(folderWith({ 'kernel/apparmor_restrict_unprivileged_userns': `${value}\n` }))).toEqual({
      problem: expect.stringContaining('Operation not permitted'),
      remedy: expect.stringMatching(remedy),
    });
  });

  it('measures the disk of a folder that is yet to be made', () => {
    const folder = `${folderWith()}/not/yet`;
    expect(lackOfRoom(folder, 1, 'TMPDIR')).toBeUndefined();
    expect(lackOfRoom(folder, 2 ** 50, 'TMPDIR')?.remedy).toContain('set TMPDIR');
  });

  it("clears the cache of what is docprobe's, and of nothing else", async () => {
    const cache = folderWith({ [`${PROGRAMS}/etcd-v1/etcd`]: '', 'derived/crds/a.json': '', 'programs/mine.c': '' });
    const env = { DOCPROBE_CACHE_DIR: cache, TMPDIR: folderWith() };
    const { exitCode, stdout } = await docprobe(folderWith(), ['setup', '--clear-cache'], { env });
    expect([exitCode, readdirSync(cache, { recursive: true }).sort()]).toEqual([
      0,
      ['derived', 'programs', 'programs/mine.c'],
    ]);
    expect(stdout).toContain(`Cleared ${cache}`);
  });
});
