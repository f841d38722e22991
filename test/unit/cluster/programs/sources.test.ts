import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { getPrograms, type ProgramOptions } from '../../../../harness/cluster/programs/programs.js';
import { hostPlatform } from '../../../../harness/cluster/programs/releases/platform.js';
import { bundles } from '../../../support/bundles.js';
import { docprobe } from '../../../support/cli.js';
import { type FileServer, serveFiles, sha256 } from '../../../support/file-server.js';
import { folderWith } from '../../../support/folder.js';
import { useMirrors } from '../../../support/mirrors.js';
import { recordingTask } from '../../../support/recording-task.js';
import { emptyCache } from '../releases/cache.js';
import { BUILD_KWOK, INSTALL_ETCD, useTools } from './tools.js';

const BOTH = { etcd: 'v3.9.9', kwok: 'v0.9.9' };
const get = (wanted: Record<string, string>, options: ProgramOptions = {}): Promise<Record<string, string>> =>
  getPrograms(bundles(wanted), options, recordingTask());
const failure = (exitCode: number, message: RegExp) => ({ exitCode, message: expect.stringMatching(message) });

let cache: ReturnType<typeof emptyCache>;
let publisher: FileServer;

beforeEach(async () => {
  [cache, publisher] = [emptyCache(), await serveFiles()];
  useMirrors(publisher.address);
  return publisher.close;
});

describe('source packages', () => {
  it('is chosen where both tools are, asks for exact versions, and runs once', async () => {
    const tools = useTools({ go: BUILD_KWOK, micromamba: INSTALL_ETCD });
    const paths = await get(BOTH);
    expect(await get(BOTH)).toEqual(paths);
    expect(Object.values(paths).map((path) => readFileSync(path, 'utf8'))).toEqual(['installed\n', 'built\n']);
    expect(tools.calls()).toEqual([
      expect.stringMatching(/^micromamba create .* -c conda-forge etcd==3.9.9$/),
      expect.stringMatching(/^go build .* sigs.k8s.io\/kwok\/cmd\/kwok$/),
    ]);
    expect(cache.files()).toEqual(['etcd', 'kwok']);
  });

  it('says how to download instead', async () => {
    useTools({ go: BUILD_KWOK, micromamba: INSTALL_ETCD });
    const task = recordingTask();
    await getPrograms(bundles({ kwok: 'v0.9.9' }), {}, task);
    expect(task.lines).toContainEqual(expect.stringMatching(/^Building kwok .* use --source releases\.$/));
  });

  it.each([
    ['go', /needs micromamba, mamba or conda\. Install one \(https:.*--source releases.*--bin-dir\.$/],
    ['micromamba', /needs Go [\d.]+ or later\. Install it \(https:.*--source releases.*--bin-dir\.$/],
  ])('with only %s, names the other tool before any work starts', async (present, message) => {
    const tools = useTools({ [present]: '' });
    const { exitCode, stderr } = await docprobe(folderWith(), ['setup', '--source', 'packages']);
    expect([exitCode, stderr.split('\n')]).toEqual([3, [expect.stringMatching(message)]]);
    expect(tools.calls()).toEqual([]);
  });

  it('quotes a tool that fails, and keeps nothing of its work', async () => {
    useTools({ go: `${BUILD_KWOK}; echo "unknown revision" >&2; exit 1` });
    await expect(get({ kwok: 'v0.9.9' }, { source: 'packages' })).rejects.toMatchObject(
      failure(3, /^Building kwok v0.9.9 failed:\nunknown revision\nCheck the version/),
    );
    expect(cache.files()).toEqual([]);
  });

  it.each([
    ['kubernetes', /^kubernetes v0.15.9 has no kube-apiserver\./],
    ['kai-crds', /^kai-crds v0.15.9 has no crds\./],
  ])('names the file that a package of %s lacks', async (name, message) => {
    useTools({ micromamba: INSTALL_ETCD, go: '' });
    await expect(get({ [name]: 'v0.15.9' }, { source: 'packages' })).rejects.toMatchObject(failure(3, message));
    expect(cache.files()).toEqual([]);
  });
});

describe('source auto', () => {
  const KWOK = { kwok: 'v0.9.9' };

  function publishKwok(): void {
    const path = `/kubernetes-sigs/kwok/releases/download/v0.9.9/kwok-linux-${hostPlatform().arch}`;
    publisher.files.set(path, 'downloaded').set(`${path}.sha256`, sha256(Buffer.from('downloaded')));
  }

  it.each([
    ['there is no conda client', { go: BUILD_KWOK }, 'go1.26.8'],
    ["Go is too old, as on GitHub's runners", { go: BUILD_KWOK, micromamba: INSTALL_ETCD }, 'go1.24.13'],
  ])('downloads where %s', async (_, scripts, goVersion) => {
    const tools = useTools(scripts, goVersion);
    publishKwok();
    expect(readFileSync((await get(KWOK)).kwok, 'utf8')).toBe('downloaded');
    expect(tools.calls()).toEqual([]);
  });

  it('downloads where it could build, if told to prefer that', async () => {
    useTools({ go: BUILD_KWOK, micromamba: INSTALL_ETCD });
    vi.stubEnv('DOCPROBE_PREFER_RELEASES', '1');
    publishKwok();
    expect(readFileSync((await get(KWOK)).kwok, 'utf8')).toBe('downloaded');
  });

  it('builds a Kubernetes that conda-forge lacks, and stamps it with its version', async () => {
    const tools = useTools({ go: 'echo built > built/kubectl', micromamba: 'exit 1' });
    expect(readFileSync((await get({ kubectl: 'v1.99.1' })).kubectl, 'utf8')).toBe('built\n');
    expect(tools.calls()).toEqual([
      expect.stringContaining('kubernetes-client==1.99.1'),
      expect.stringMatching(/^go build .*version.gitVersion=v1.99.1 .*gitMinor=99 /),
    ]);
  });

  it('downloads what fails to build', async () => {
    useTools({ go: 'exit 1', micromamba: INSTALL_ETCD });
    publishKwok();
    expect(readFileSync((await get(KWOK)).kwok, 'utf8')).toBe('downloaded');
  });

  it('builds what fails to download, and then asks the publishers for no more', async () => {
    useTools({ go: BUILD_KWOK, micromamba: INSTALL_ETCD }, 'go1.24.13');
    await get(BOTH);
    expect([cache.files(), publisher.requests.length]).toEqual([['etcd', 'kwok'], 1]);
  });

  it('gives both causes when both sources fail', async () => {
    useTools({ go: 'echo "unknown revision" >&2; exit 1', micromamba: INSTALL_ETCD });
    await expect(get(KWOK)).rejects.toMatchObject(failure(3, /unknown revision[\s\S]*the server answered 404/));
  });
});

describe('--bin-dir', () => {
  function binDirWith(name: string): string {
    const folder = folderWith({ [name]: '' });
    chmodSync(join(folder, name), 0o755);
    return folder;
  }

  it('comes before the cache, and only the rest is fetched', async () => {
    const tools = useTools({ go: BUILD_KWOK, micromamba: INSTALL_ETCD });
    const binDir = binDirWith('kwok');
    const paths = await get(BOTH, { binDir });
    expect(paths).toEqual({ kwok: join(binDir, 'kwok'), etcd: expect.stringContaining(cache.folder) });
    expect(tools.calls()).toEqual([expect.stringMatching(/^micromamba/)]);
    await get(BOTH);
    expect(await get(BOTH, { binDir })).toEqual(paths);
  });

  it('needs no tool, network or cache when it has everything', async () => {
    useTools();
    const binDir = folderWith({ 'crds/queues.yaml': '' });
    symlinkSync(process.execPath, join(binDir, 'etcd'));
    const paths = await get({ etcd: 'v3.9.9', 'kai-crds': 'v0.9.9' }, { binDir });
    expect(paths).toEqual({ etcd: join(binDir, 'etcd'), crds: join(binDir, 'crds') });
    expect([publisher.requests, cache.files()]).toEqual([[], []]);
  });

  it.each([
    ['absent', /absent is not a folder/],
    ['plain/etcd', /etcd is not a folder/],
    ['plain/etcd/below', /below is not a folder/],
    ['plain', /etcd cannot be run\. Try: chmod \+x/],
    ['.', /etcd is a link to nothing/],
  ])('%s is a usage error', async (binDir, message) => {
    useTools();
    const folder = folderWith({ 'plain/etcd': '' });
    symlinkSync('absent', join(folder, 'etcd'));
    const { exitCode, stderr } = await docprobe(folder, ['setup', '--bin-dir', binDir]);
    expect([exitCode, stderr.split('\n')]).toEqual([2, [expect.stringMatching(message)]]);
  });
});
