import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { assetsOf } from '../../../../harness/cluster/programs/releases/assets.js';
import { baseOf, pinnedHash } from '../../../../harness/cluster/programs/releases/publishers.js';
import { releasesFor } from '../../../../harness/cluster/programs/releases/releases.js';
import { defaultVersions } from '../../../../harness/cluster/versions.js';
import { tarGz } from '../../../support/archives.js';
import { bundle } from '../../../support/bundles.js';
import { serveFiles, sha256 } from '../../../support/file-server.js';
import { useMirrors } from '../../../support/mirrors.js';
import { recordingTask } from '../../../support/recording-task.js';
import { emptyCache } from './cache.js';

const HELM = 'MZ helm '.repeat(4);
/** Made by Python's zipfile: windows-amd64/LICENSE, stored, and windows-amd64/helm.exe, deflated. */
const ZIP = Buffer.from(
  'UEsDBBQAAAAAACRYmV1xP6KIBQAAAAUAAAAVAAAAd2luZG93cy1hbWQ2NC9MSUNFTlNFdGVybXNQSwMEFAAAAAgAJFiZXdkZUUENAAAAIAAAABYAAAB3aW5kb3dzLWFtZDY0L2hlbG0uZXhl841SyEjNyVXwxUEDAFBLAQIUAxQAAAAAACRYmV1xP6KIBQAAAAUAAAAVAAAAAAAAAAAAAACAAQAAAAB3aW5kb3dzLWFtZDY0L0xJQ0VOU0VQSwECFAMUAAAACAAkWJld2RlRQQ0AAAAgAAAAFgAAAAAAAAAAAAAAgAE4AAAAd2luZG93cy1hbWQ2NC9oZWxtLmV4ZVBLBQYAAAAAAgACAIcAAAB5AAAAAAA=',
  'base64',
);

describe('the releases for each platform', () => {
  it.each([
    ['kubernetes', 'https://dl.k8s.io/release/v1.2.3/bin/linux/arm64/kube-apiserver'],
    ['etcd', 'https://github.com/etcd-io/etcd/releases/download/v1.2.3/etcd-v1.2.3-linux-arm64.tar.gz'],
    ['kwok', 'https://github.com/kubernetes-sigs/kwok/releases/download/v1.2.3/kwok-linux-arm64'],
    ['helm', 'https://get.helm.sh/helm-v1.2.3-linux-arm64.tar.gz'],
  ] satisfies [string, string][])('finds %s at its publisher', (name, address) => {
    emptyCache();
    useMirrors('');
    const [asset] = assetsOf(bundle(name, 'v1.2.3'), { os: 'linux', arch: 'arm64' });
    expect(`${baseOf(bundle(name, '').publisher)}${asset?.path}`).toBe(address);
  });

  it.each(['amd64', 'arm64'])('pins the default KWOK for %s, which has no checksum file', (arch) => {
    const [asset] = assetsOf(bundle('kwok', defaultVersions.local.kwok), { os: 'linux', arch });
    expect(pinnedHash(asset?.path ?? '')).toMatch(/^[\da-f]{64}$/);
  });

  it.each([
    ['darwin', 'arm64', 'tar.gz', 'helm', tarGz({ 'darwin-arm64/helm': HELM })],
    ['windows', 'amd64', 'zip', 'helm.exe', ZIP],
  ])('gets helm for %s', async (os, arch, format, program, archive) => {
    const [{ folder }, server] = [emptyCache(), await serveFiles()];
    onTestFinished(server.close);
    useMirrors(`${server.address}/below/a/path`);
    const name = `helm-v4.2.0-${os}-${arch}.${format}`;
    server.files.set(`/below/a/path/${name}`, archive);
    server.files.set(`/below/a/path/${name}.sha256sum`, `${sha256(archive)}  ${name}\n`);

    await releasesFor({ os, arch }).install(bundle('helm', 'v4.2.0'), folder, recordingTask());

    expect(readFileSync(join(folder, program), 'utf8')).toBe(HELM);
    expect(statSync(join(folder, program)).mode & 0o777).toBe(0o755);
  });

  it.each([
    ['darwin', 'kubectl'],
    ['windows', 'kubectl.exe'],
  ])('gets kubectl alone for %s', async (os, program) => {
    const [{ folder }, server] = [emptyCache(), await serveFiles()];
    onTestFinished(server.close);
    useMirrors(server.address);
    server.files.set(`/release/v1.34.3/bin/${os}/arm64/${program}`, Buffer.from('client'));
    server.files.set(`/release/v1.34.3/bin/${os}/arm64/${program}.sha256`, sha256(Buffer.from('client')));
    const [source, kubectl] = [releasesFor({ os, arch: 'arm64' }), bundle('kubectl', 'v1.34.3')];

    source.check(kubectl);
    await source.install(kubectl, folder, recordingTask());

    expect(readFileSync(join(folder, program), 'utf8')).toBe('client');
  });

  it('says beforehand that a platform has no release', () => {
    const kai = bundle('kai', 'v0.17.0');
    expect(() => releasesFor({ os: 'linux', arch: 's390x' }).check(kai)).toThrow(/linux\/s390x.*--bin-dir/);
    expect(() => releasesFor({ os: 'darwin', arch: 'arm64' }).check(kai)).toThrow(/no release of kai/);
  });

  it.each([
    ['2.31', /needs glibc 2.34, and this system has 2.31\. Use --source packages/],
    ['2.4', /has 2.4\./],
    [undefined, /has none\./],
  ])("says beforehand that KAI's programs cannot run on glibc %s", (glibc, message) => {
    const source = releasesFor({ os: 'linux', arch: 'amd64', glibc });
    expect(() => source.check(bundle('kai', 'v0.17.0'))).toThrow(message);
    source.check(bundle('kai-crds', 'v0.17.0'));
    releasesFor({ os: 'linux', arch: 'amd64', glibc: '2.34' }).check(bundle('kai', 'v0.17.0'));
  });

  it.each(['not an address', 'file:///tmp', 'http://me:secret@127.0.0.1'])('refuses the mirror %s', (mirror) => {
    emptyCache();
    vi.stubEnv('DOCPROBE_HELM_MIRROR', mirror);
    const message = expect.stringMatching(/^DOCPROBE_HELM_MIRROR must be(?!.*secret)/);
    expect(() => baseOf('helm')).toThrow(expect.objectContaining({ exitCode: 2, message }));
  });
});
