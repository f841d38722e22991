import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { startK3s } from '../../../../harness/cluster/k3s/k3s.js';
import { docprobe } from '../../../support/cli.js';
import { listen } from '../../../support/file-server.js';
import { folderWith } from '../../../support/folder.js';
import { useMirrors } from '../../../support/mirrors.js';
import { K3S } from '../../../support/options.js';
import { block, pod } from '../../../support/pages.js';
import { recordingTask } from '../../../support/recording-task.js';
import { useTools } from '../programs/tools.js';

describe('k3s without a working engine', () => {
  let folder: string;
  let pages: string;

  beforeEach(async () => {
    const publisher = await listen((_, response) => response.end());
    folder = mkdtempSync(join(tmpdir(), 'no-engine-'));
    pages = folderWith({ 'page.md': block(pod('example')) });
    useMirrors(publisher.address);
    vi.stubEnv('TMPDIR', folder);
    return () => {
      vi.unstubAllEnvs();
      publisher.close();
      const left = readdirSync(folder, { recursive: true }).filter((path) => !/^cache$|^cache.derived/.test(path));
      expect([publisher.requests, left]).toEqual([[], []]);
      rmSync(folder, { recursive: true });
    };
  });

  async function expectFailure(dockerHost: string, cause: string): Promise<void> {
    vi.stubEnv('DOCKER_HOST', dockerHost);
    const message = expect.stringMatching(`${cause}${process.platform === 'linux' ? '[^]*--env local' : ''}`);
    await expect(startK3s(K3S, recordingTask())).rejects.toMatchObject({
      code: 'NO_ENGINE',
      exitCode: 3,
      message,
    });
  }

  it('names the socket that is missing', async () => {
    await expectFailure(`unix://${folder}/docker.sock`, `ENOENT ${folder}/docker.sock`);
  });

  it("gives the engine's own words", async () => {
    const engine = await listen((_, response) => response.writeHead(500).end('{"message":"the VM is paused"}'));
    onTestFinished(engine.close);
    await expectFailure(engine.address.replace('http', 'tcp'), 'the VM is paused');
  });

  it('follows the Docker context', async () => {
    vi.stubEnv('TMPDIR', pages);
    useTools({ docker: `echo colima unix://${folder}/colima.sock` });
    await expectFailure('', `ENOENT ${folder}/colima.sock`);
  });

  it('does not wait long for an engine that never answers', async () => {
    const engine = await listen(() => {});
    onTestFinished(engine.close);
    await expectFailure(engine.address.replace('http', 'tcp'), 'no answer in 8 s');
  });

  it.each(['check page.md', 'compare page.md page.md', 'fix page.md', 'repro page.md', 'setup'])(
    'ends `docprobe %s` with exit 3, the cause and the hint',
    async (command) => {
      const env = { DOCKER_HOST: `unix://${folder}/docker.sock`, DOCPROBE_CACHE_DIR: join(folder, 'cache') };
      const { exitCode, stdout, stderr } = await docprobe(
        pages,
        [...command.split(' '), '--env', 'k3s', '--source', 'releases'],
        { env },
      );
      expect([exitCode, stdout]).toEqual([3, '']);
      expect(stderr.split('\n')).toEqual([
        expect.stringMatching(`^docprobe: k3s needs a container engine.*ENOENT ${folder}/docker.sock.*Start Docker`),
        ...(process.platform === 'linux' ? ['Or use --env local, which needs no containers.'] : []),
      ]);
    },
  );

  it('reports a wrong chart folder first, as a usage error', async () => {
    vi.stubEnv('DOCKER_HOST', `unix://${folder}/docker.sock`);
    const message = expect.stringContaining(`--kai-chart ${folder} is not a chart`);
    await expect(startK3s({ ...K3S, charts: { kai: folder } }, recordingTask())).rejects.toMatchObject({
      exitCode: 2,
      message,
    });
  });
});
