import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, utimesSync } from 'node:fs';
import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { cachedFolder } from '../../../../harness/cluster/programs/cached.js';
import { findOnPath } from '../../../../harness/cluster/programs/find-on-path.js';
import { getPrograms } from '../../../../harness/cluster/programs/programs.js';
import { hostPlatform } from '../../../../harness/cluster/programs/releases/platform.js';
import { tarGz } from '../../../support/archives.js';
import { bundles } from '../../../support/bundles.js';
import { describeUnless } from '../../../support/extras.js';
import { serveFiles, sha256 } from '../../../support/file-server.js';
import { useMirrors } from '../../../support/mirrors.js';
import { recordingTask } from '../../../support/recording-task.js';
import { emptyCache } from '../releases/cache.js';
import { BUILD_KWOK, getInChild, useTools } from './tools.js';

const KWOK = { kwok: 'v0.9.9' };
const PATIENCE = { timeout: 30_000 };
/** Half a program, some scratch, and a compiler that goes on until the file `finish` appears. */
const SLOW_BUILD = `
  echo half > built/kwok; echo scratch > "$GOTMPDIR/scratch"
  (until [ -e "$TOOLS/finish" ]; do sleep 0.05; done) &
  echo $! > "$TOOLS/compiler"; wait
  ${BUILD_KWOK}`;

const getKwok = (signal?: AbortSignal) => getPrograms(bundles(KWOK), { source: 'packages' }, recordingTask(signal));

function isRunning(pid: string): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid.trim()}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

let cache: ReturnType<typeof emptyCache>;

beforeEach(() => {
  cache = emptyCache();
});

describe('an install', () => {
  async function compilerOf(tools: ReturnType<typeof useTools>): Promise<string> {
    await expect.poll(() => tools.read('compiler'), PATIENCE).not.toBe('');
    expect(isRunning(tools.read('compiler'))).toBe(true);
    return tools.read('compiler');
  }

  it('that is stopped ends its compilers and leaves nothing', async () => {
    const tools = useTools({ go: SLOW_BUILD });
    const stop = new AbortController();
    const getting = getKwok(stop.signal);
    const compiler = await compilerOf(tools);
    stop.abort(new Error('interrupted'));
    await expect(getting).rejects.toThrow('interrupted');
    await expect.poll(() => isRunning(compiler), PATIENCE).toBe(false);
    expect(cache.files()).toEqual([]);
  });

  it('that is killed ends its compilers, and the next run starts it afresh', async () => {
    const tools = useTools({ go: SLOW_BUILD });
    const { child } = getInChild(KWOK, 'packages');
    const compiler = await compilerOf(tools);
    child.kill('SIGKILL');
    await expect.poll(() => isRunning(compiler), PATIENCE).toBe(false);
    const folder = cachedFolder({ name: 'kwok', version: KWOK.kwok });
    expect(existsSync(folder)).toBe(false);

    // Spares the wait for the dead run's lock to go stale.
    utimesSync(`${folder}.lock`, 0, 0);
    tools.write('go', BUILD_KWOK);
    expect(readFileSync((await getKwok()).kwok, 'utf8')).toBe('built\n');
    expect(cache.files()).toEqual(['kwok']);
  });

  it('is made once for two first runs, and the second waits for all of it', async () => {
    const tools = useTools({ go: SLOW_BUILD });
    const runs = [getInChild(KWOK, 'packages'), getInChild(KWOK, 'packages')];
    await expect.poll(() => runs.map((run) => run.progress()).join(), PATIENCE).toContain('Waiting for another');
    tools.write('finish');
    const [first, second] = await Promise.all(runs.map((run) => run.outcome));
    expect(second).toEqual(first);
    expect([readFileSync(first?.kwok ?? '', 'utf8'), tools.calls().length]).toEqual(['built\n', 1]);
  });
});

// Root may write to any folder, so these take real mounts, in a namespace of the child's own.
const [unshare = 'unshare', mount = 'mount'] = ['unshare', 'mount'].map((name) => findOnPath([name]));
const mounting = (how: string): string[] => [unshare, '-Urm', '/bin/sh', '-ec', `${mount} ${how}; exec "$@"`, 'sh'];
const READ_ONLY = mounting('--bind -o ro "$DOCPROBE_CACHE_DIR" "$DOCPROBE_CACHE_DIR"');
const SMALL = mounting('-t tmpfs -o size=256k none "$DOCPROBE_CACHE_DIR"');
const canMount = spawnSync(unshare, ['-Urm', mount, '-t', 'tmpfs', 'none', '/tmp']).status === 0;

describeUnless(canMount ? undefined : 'user namespaces are not available', 'a cache', () => {
  const refusal = (cause: string) => ({
    code: 'CACHE',
    message: expect.stringMatching(`^cannot write to ${cache.folder}: .*${cause}.*set DOCPROBE_CACHE_DIR`),
  });

  it('that is read-only serves what it has, and says what to do about the rest', async () => {
    useTools({ go: BUILD_KWOK });
    const paths = await getKwok();
    expect(await getInChild(KWOK, 'packages', READ_ONLY).outcome).toEqual(paths);
    expect(await getInChild({ kwok: 'v0.9.8' }, 'packages', READ_ONLY).outcome).toEqual(refusal('read-only'));
  });

  it('that fills during a build blames the disk', async () => {
    useTools({ go: 'LC_ALL=C head -c 1000000 /dev/zero > built/kwok' });
    const { message } = await getInChild(KWOK, 'packages', SMALL).outcome;
    expect(message).toMatch(/No space left on device\nMake room/);
  });

  it.each([
    ['a download', 1_000_000],
    ['unpacking', 200_000],
  ])('that fills during %s blames the disk, and does not try again', async (_, bytes) => {
    const server = await serveFiles();
    onTestFinished(server.close);
    useMirrors(server.address);
    const { arch } = hostPlatform();
    const archive = tarGz({ [`linux-${arch}/helm`]: Buffer.alloc(bytes) });
    const path = `/helm-v4.9.9-linux-${arch}.tar.gz`;
    server.files.set(path, archive).set(`${path}.sha256sum`, sha256(archive));
    expect(await getInChild({ helm: 'v4.9.9' }, 'releases', SMALL).outcome).toEqual(refusal('no space left'));
    expect(server.requests).toHaveLength(2);
  });
});
