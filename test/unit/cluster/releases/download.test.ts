import { readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { connect } from 'node:net';
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { getPrograms } from '../../../../harness/cluster/programs/programs.js';
import { isLoopback } from '../../../../harness/cluster/programs/releases/loopback.js';
import { hostPlatform } from '../../../../harness/cluster/programs/releases/platform.js';
import { defaultVersions } from '../../../../harness/cluster/versions.js';
import { tarGz } from '../../../support/archives.js';
import { bundles } from '../../../support/bundles.js';
import { closedAddress, type FileServer, listen, serveFiles, sha256 } from '../../../support/file-server.js';
import { useMirrors } from '../../../support/mirrors.js';
import { recordingTask } from '../../../support/recording-task.js';
import { emptyCache } from './cache.js';

const { arch } = hostPlatform();
const RELEASE = '/etcd-io/etcd/releases/download/v3.9.9';
const STEM = `etcd-v3.9.9-linux-${arch}`;
const PATH = `${RELEASE}/${STEM}.tar.gz`;
const GOOD = tarGz({ [`${STEM}/etcdctl`]: 'another program', [`${STEM}/etcd`]: 'the program' });

let server: FileServer;
let cache: ReturnType<typeof emptyCache>;

function publish(archive: Buffer, served: Buffer | RequestListener = archive): void {
  server.files.set(PATH, served);
  server.files.set(`${RELEASE}/SHA256SUMS`, `${sha256('')}  other.zip\n${sha256(archive)}  ${STEM}.tar.gz\n`);
}

/** Answers the first requests with `faults`, and then well. */
function publishAfter(...faults: RequestListener[]): void {
  publish(GOOD, (request, response) => (faults.shift() ?? (() => response.end(GOOD)))(request, response));
}

const cut: RequestListener = (_, response) =>
  response.writeHead(200, { 'content-length': GOOD.length }).write(GOOD.subarray(0, 700), () => response.destroy());
const status =
  (code: number, headers = {}): RequestListener =>
  (_, response) =>
    response.writeHead(code, headers).end('no');
const timesAsked = (): number => server.requests.filter(({ url }) => url === PATH).length;

async function getEtcd(task = recordingTask()): Promise<string> {
  return readFileSync((await getPrograms(bundles({ etcd: 'v3.9.9' }), { source: 'releases' }, task)).etcd, 'utf8');
}

async function expectFailure(message: RegExp | string): Promise<void> {
  await expect(getEtcd()).rejects.toMatchObject({ exitCode: 3, message: expect.stringMatching(message) });
  expect(cache.files()).toEqual([]);
}

beforeEach(async () => {
  [cache, server] = [emptyCache(), await serveFiles()];
  useMirrors(server.address);
  return server.close;
});

describe('a download', () => {
  it('leaves the program alone in the cache, and is not made again', async () => {
    publish(GOOD);
    const task = recordingTask();
    expect([await getEtcd(task), await getEtcd()]).toEqual(['the program', 'the program']);
    expect([cache.files(), timesAsked()]).toEqual([['etcd'], 1]);
    expect(task.lines).toContain('Downloading etcd v3.9.9: 1 of 1 MB');
  });

  it('is refused when its checksum is wrong', async () => {
    publish(GOOD, tarGz({ [`${STEM}/etcd`]: 'something else' }));
    await expectFailure(`checksum is \\w{64}, but should be ${sha256(GOOD)}`);
  });

  it('is not made when the checksum file leaves it out', async () => {
    publish(GOOD);
    server.files.set(`${RELEASE}/SHA256SUMS`, `${sha256(GOOD)}  other.zip\n<html>`);
    await expectFailure(/SHA256SUMS: it has no checksum for etcd-v3.9.9/);
    expect(timesAsked()).toBe(0);
  });

  it("is held to a pin, whatever the mirror's checksum file says", async () => {
    const { kwok } = defaultVersions.local;
    const path = `/kubernetes-sigs/kwok/releases/download/${kwok}/kwok-linux-${arch}`;
    server.files.set(path, 'not KWOK').set(`${path}.sha256`, sha256('not KWOK'));
    await expect(getPrograms(bundles({ kwok }), { source: 'releases' }, recordingTask())).rejects.toThrow(
      /but should be/,
    );
    expect(cache.files()).toEqual([]);
  });

  it('starts again after a cut connection, a 429 and a 503', async () => {
    publishAfter(cut, status(429, { 'retry-after': 1 }), status(503));
    expect([await getEtcd(), timesAsked()]).toEqual(['the program', 4]);
  });

  it('waits as long as a 429 asks', async () => {
    publishAfter(status(429, { 'retry-after': 1 }));
    const start = performance.now();
    await getEtcd();
    expect(performance.now() - start).toBeGreaterThan(950);
  });

  it('gives up on a connection that is always cut', async () => {
    publish(GOOD, cut);
    await expectFailure(`cannot get ${server.address}${PATH}`);
  });

  it('does not repeat a 404', async () => {
    publish(GOOD, status(404));
    await expectFailure(/answered 404\nCheck the network, and that etcd v3.9.9 exists/);
    expect(timesAsked()).toBe(1);
  });

  it('gives up on a circle of redirects', async () => {
    publish(GOOD, status(302, { location: PATH }));
    await expectFailure(/too many redirects/);
  });

  it('names the address and the other ways when offline', async () => {
    const address = await closedAddress();
    useMirrors(address);
    await expectFailure(`${address}${RELEASE}[^]*DOCPROBE_GITHUB_MIRROR.*--source packages.*--bin-dir`);
  });

  it('stops when the task does', async () => {
    const stop = new AbortController();
    publish(GOOD, (_, response) => response.write('a', () => stop.abort(new Error('interrupted'))));
    await expect(getEtcd(recordingTask(stop.signal))).rejects.toThrow(/^interrupted$/);
    expect(cache.files()).toEqual([]);
  });
});

describe('an archive', () => {
  it.each([
    [
      'a path that escapes',
      tarGz({ [`${STEM}/etcd`]: 'x', '../../escaped': 'x' }),
      /leaves its folder: "..\/..\/escaped"/,
    ],
    ['a link for its program', tarGz({ [`${STEM}/etcd`]: { link: 'etcdctl' } }), /has no file/],
    ['no end', GOOD.subarray(0, 1200), /cannot unpack/],
    ['no format', Buffer.from('<html>'.repeat(200)), /cannot unpack/],
  ])('with %s is refused', async (_, archive, message) => {
    publish(archive);
    await expectFailure(message);
  });
});

describe('a proxy', () => {
  /** Resolves to the hosts that it was asked for. It leads to the file server, whatever they are. */
  async function useProxy(): Promise<string[]> {
    const proxy = await listen(() => {});
    onTestFinished(proxy.close);
    const asked: string[] = [];
    proxy.server.on('connect', ({ url = '' }, socket) => {
      asked.push(url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      const onward = connect(Number(new URL(server.address).port), '127.0.0.1');
      socket
        .on('error', () => {})
        .pipe(onward.on('error', () => {}))
        .pipe(socket);
    });
    for (const name of ['http_proxy', 'https_proxy']) vi.stubEnv(name, proxy.address);
    vi.stubEnv('no_proxy', '');
    return asked;
  }

  it('carries each hop but those to loopback', async () => {
    const asked = await useProxy();
    server.files.set('/moved', GOOD);
    publish(GOOD, status(302, { location: `${server.address}/moved` }));
    useMirrors('http://mirror.invalid');
    expect(await getEtcd()).toBe('the program');
    expect(asked).toEqual(['mirror.invalid:80', 'mirror.invalid:80']);
  });

  it('knows loopback by any spelling', () => {
    const is = (host: string): boolean => isLoopback(new URL(`http://${host}`));
    expect(['localhost', 'a.localhost', '127.1', '0x7f000002', '[::1]', '[::ffff:127.0.0.1]'].every(is)).toBe(true);
    expect(['127.0.0.1.invalid', 'notlocalhost', '[::2]'].some(is)).toBe(false);
  });
});
