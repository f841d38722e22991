// The container code on a real Docker daemon, with BusyBox standing in for k3s.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { afterEach, beforeAll, beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { stringify } from 'yaml';
import { stringAt } from '../../harness/base/json.js';
import { packagePath } from '../../harness/base/package.js';
import { type Container, startContainer } from '../../harness/cluster/k3s/container.js';
import { startK3s } from '../../harness/cluster/k3s/k3s.js';
import { kubeconfigOf } from '../../harness/model/kube/kubeconfig.js';
import { Engine, engineObstacle } from '../support/engine.js';
import { describeUnless } from '../support/extras.js';
import { closedAddress } from '../support/file-server.js';
import { useMirrors } from '../support/mirrors.js';
import { K3S } from '../support/options.js';
import { recordingTask } from '../support/recording-task.js';

const ACCESS = { server: 'https://127.0.0.1:6443', ca: 'authority', cert: 'certificate', key: 'key' };
const SERVE = 'echo "arguments: $*"; echo Node controller sync successful; exec /busybox httpd -f -p 6443';
const [WORKS, CRASHES, HANGS] = ['v1.36.0', 'v1.36.1', 'v1.36.2'];
const PATIENCE = { timeout: 30_000 };

describeUnless(engineObstacle(), 'the k3s container', () => {
  let engine: Engine;
  const start = (version: string, task = recordingTask(), memoryMiB = 0): Promise<Container> =>
    startContainer({ image: `rancher/k3s:${version}-k3s1`, command: ['server', '--flag'], memoryMiB }, task);
  const startCluster = (k3s: string) =>
    startK3s({ ...K3S, source: 'releases', versions: { k3s, helm: 'v4.99.0' } }, recordingTask());
  const keeperPid = (): number => Number(stringAt(engine.asked.at(-1), 'Labels', 'docprobe.reaper')?.split('/')[1]);
  const lastFolder = (): string => join(tmpdir(), stringAt(engine.asked.at(-1), 'name') ?? '');

  /** Another docprobe, which starts a container and holds it. */
  function launch(version: string): ChildProcess {
    const script = `
      import { startContainer } from '${pathToFileURL(packagePath('dist/cluster/k3s/container.js'))}';
      const task = { signal: new AbortController().signal, progress() {}, notice() {} };
      await startContainer({ image: 'rancher/k3s:${version}-k3s1', command: [], memoryMiB: 0 }, task);
      process.send('started');`;
    const env = { ...process.env, DEBUG: 'testcontainers*' };
    const child = spawn(process.execPath, ['--input-type=module', '-e', script], {
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    return child;
  }

  it('hands k3s an archive of each image that the engine has, and names one that it lacks', async () => {
    await engine.addStandIn(
      'v1.0.3',
      `/busybox ls /var/lib/rancher/k3s/agent/images; ${SERVE}`,
      stringify(JSON.parse(kubeconfigOf(ACCESS))),
    );
    vi.stubEnv('DOCKER_HOST', engine.host);
    const withImages = (...images: string[]) =>
      startContainer({ image: 'rancher/k3s:v1.0.3-k3s1', command: [], memoryMiB: 0, images }, recordingTask());
    const container = await withImages(`rancher/k3s:${WORKS}-k3s1`);
    await expect.poll(container.log, PATIENCE).toContain('0-image-0.tar').finally(container.stop);
    await expect(withImages('absent:1')).rejects.toThrow(/cannot save the image absent:1.*Build or pull it/s);
  });

  beforeAll(async () => {
    engine = await Engine.start();
    await engine.addStandIn(WORKS, SERVE, stringify(JSON.parse(kubeconfigOf(ACCESS))));
    await engine.addStandIn(CRASHES, 'echo level=info msg=chatter; echo "level=fatal msg=no cgroups" >&2; exit 7');
    await engine.addStandIn(HANGS, 'echo waiting; exec /busybox sleep 600');
    return () => engine.stop();
  });

  beforeEach(async () => {
    vi.stubEnv('DOCKER_HOST', engine.host);
    useMirrors(await closedAddress());
  });

  afterEach(async () => {
    Object.assign(engine, { refusal: undefined, beforeCreate: undefined });
    vi.unstubAllEnvs();
    expect(await engine.contents()).toEqual([]);
  });

  it('runs privileged, in cgroups of its own, with only its API published, on loopback', async () => {
    const container = await start(WORKS);
    const { host, port } = new URL(container.access.server);
    expect(container.access).toEqual({ ...ACCESS, server: `https://127.0.0.1:${port}` });
    expect(engine.asked.at(-1)).toMatchObject({ HostConfig: { Privileged: true, CgroupnsMode: 'private', Binds: [] } });
    const listening = engine.inside('busybox', 'netstat', '-ltn').match(/\S+:\d+/g);
    expect(listening).toEqual([host]);
    await expect.poll(() => engine.inside('busybox', 'wget', '-qO-', `http://${host}/k3s.sh`)).toBe(SERVE);
    expect(container.log()).toContain('arguments: server --flag');

    await Promise.all([container.stop(), container.stop()]);
    expect([existsSync(container.folder), container.exits()]).toEqual([false, []]);
  });

  it('tells when k3s dies later', async () => {
    const container = await start(WORKS);
    await engine.call('POST', `/containers/${stringAt(engine.asked.at(-1), 'name')}/kill`);
    await expect.poll(() => container.failed.reason?.message, PATIENCE).toMatch(/^k3s exited with code 137/);
    expect(container.exits()).toMatchObject([{ name: 'k3s', code: 137 }]);
    await container.stop();
  });

  it('shows the errors of a k3s that dies at the start', async () => {
    const message = expect.stringMatching(
      /^k3s exited with code 7.\nFrom the log of k3s:\n {2}level=fatal msg=no cgroups\n/,
    );
    await expect(startCluster(CRASHES)).rejects.toMatchObject({ exitCode: 3, message });
  });

  it("gives the engine's words, and the other environment, when privileges are refused", async () => {
    engine.refusal = 'privileged containers are not allowed';
    const message = expect.stringMatching(/privileged containers are not allowed[\s\S]*--env local/);
    await expect(startCluster(WORKS)).rejects.toMatchObject({ exitCode: 3, code: 'ENGINE_REFUSED', message });
  });

  it('says that the engine has too little memory, before it pulls', async () => {
    vi.stubEnv('TESTCONTAINERS_HUB_IMAGE_NAME_PREFIX', '127.0.0.1:1');
    await expect(start('v1.36.9', recordingTask(), 2 ** 30)).rejects.toThrow(
      /has \d+ MiB of memory, and this cluster needs/,
    );
  });

  it('names an image that cannot be pulled', async () => {
    vi.stubEnv('TESTCONTAINERS_HUB_IMAGE_NAME_PREFIX', '127.0.0.1:1');
    await expect(startCluster('v1.36.9+k3s2')).rejects.toThrow(
      /cannot pull 127.0.0.1:1\/rancher\/k3s:v1.36.9-k3s2: .*refused/,
    );
  });

  it('goes when a later stage fails', async () => {
    await expect(startCluster(WORKS)).rejects.toThrow(/DOCPROBE_HELM_MIRROR/);
  });

  it('goes when the task stops during the start', async () => {
    const stop = new AbortController();
    const starting = start(HANGS, recordingTask(stop.signal));
    await expect.poll(() => engine.contents(), PATIENCE).not.toEqual([]);
    stop.abort(new Error('interrupted'));
    await expect(starting).rejects.toThrow('interrupted');
  });

  it.each(['SIGINT', 'SIGKILL'] as const)(
    "goes, without a word, when docprobe's process group gets %s",
    async (signal) => {
      const child = launch(WORKS);
      const output = Promise.all([child.stdout, child.stderr].map((each) => each && text(each)));
      await once(child, 'message');
      expect(existsSync(lastFolder())).toBe(true);
      process.kill(-Number(child.pid), signal);
      await expect.poll(() => existsSync(lastFolder()), PATIENCE).toBe(false);
      expect(await output).toEqual(['', '']);
    },
  );

  it('goes when docprobe is killed while the engine is making it', async () => {
    const child = launch(HANGS);
    const exited = once(child, 'exit');
    engine.beforeCreate = async () => void (child.kill('SIGKILL') && (await exited));
    await exited;
    await expect.poll(() => existsSync(lastFolder()), PATIENCE).toBe(false);
  });

  it('goes when its reaper is killed', async () => {
    const container = await start(WORKS);
    process.kill(keeperPid(), 'SIGKILL');
    await once(container.failed, 'abort');
    await container.stop();
  });

  it('goes at the next start when docprobe and its reaper were both killed, and spares one in use', async () => {
    const inUse = await start(WORKS);
    const child = launch(WORKS);
    await once(child, 'message');
    const [orphan, reaper] = [lastFolder(), keeperPid()];
    child.kill('SIGSTOP');
    process.kill(reaper, 'SIGKILL');
    child.kill('SIGKILL');
    await expect.poll(() => existsSync(`/proc/${reaper}`), PATIENCE).toBe(false);

    await (await start(WORKS)).stop();
    expect([inUse.failed.aborted, existsSync(orphan)]).toEqual([false, false]);
    await inUse.stop();
  });
});
