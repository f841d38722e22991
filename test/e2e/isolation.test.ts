// What the cluster and the rest of the machine can see of each other.
import { chmodSync, mkdirSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { cacheFolder } from '../../harness/base/cache.js';
import { packagePath } from '../../harness/base/package.js';
import { kubeconfigOf } from '../../harness/model/kube/kubeconfig.js';
import { docprobe } from '../support/cli.js';
import { describeUnless } from '../support/extras.js';
import { folderWith } from '../support/folder.js';
import { listener, MODES, OMITS_LIMIT, RUNS, verdictsOf } from '../support/hazards.js';
import { block, brokenQueue, queue } from '../support/pages.js';
import { expectNoProcess, ownTmp, processesUnder, startCheck } from '../support/processes.js';

const PAGE = { 'page.md': block(queue('good')) + block(brokenQueue('broken')) };
const NOT_ROOT = process.getuid?.() === 0 ? undefined : 'only root can act as another user';
const NOBODY = { uid: 65534, gid: 65534 };

/** How /proc writes 127.0.0.1 on a little-endian machine. */
const LOOPBACK = '0100007F';

/** Where the processes under `tmp` listen in the host's network, which leaves out a network namespace's own ports. */
function listeningOf(tmp: string): { address: string; port: number }[] {
  const linkOf = (path: string) => {
    try {
      return readlinkSync(path);
    } catch {
      return 'closed';
    }
  };
  const open = processesUnder(tmp).flatMap(({ pid }) =>
    readdirSync(`/proc/${pid}/fd`).map((fd) => linkOf(`/proc/${pid}/fd/${fd}`)),
  );
  return readdirSync('/proc/net')
    .filter((table) => /^(tcp|udp)6?$/.test(table))
    .flatMap((table) => readFileSync(`/proc/net/${table}`, 'utf8').split('\n'))
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , remote, , , , , , , inode]) => remote?.endsWith(':0000') && open.includes(`socket:[${inode}]`))
    .map(([, local = '']) => ({ address: local.slice(0, -5), port: Number.parseInt(local.slice(-4), 16) }));
}

/** Links are enough for another user to read what lies under root's home. */
async function share(from: string[], to: string): Promise<void> {
  mkdirSync(to, { recursive: true });
  await execa('cp', ['-RLl', ...from, to]).catch(() => execa('cp', ['-RL', '--remove-destination', ...from, to]));
  await execa('find', [to, '-type', 'd', '-exec', 'chmod', 'a+rx', '{}', '+']);
}

/** Prints the status of each URL's answer, or the code of its error. */
const KNOCK = `
  const knock = (target) => new Promise((resolve) => {
    const failed = (error) => resolve(error.code);
    if (target.startsWith('/')) return require('net').connect(target, () => resolve('open')).on('error', failed);
    require(target.split(':')[0]).get(target, { rejectUnauthorized: false }, (answer) => resolve(answer.statusCode)).on('error', failed);
  });
  Promise.all(process.argv.slice(1).map(knock)).then((answers) => { console.log(JSON.stringify(answers)); process.exit(); });`;

for (const { title, isolated, obstacle, setting } of MODES) {
  const mode = { DOCPROBE_NAMESPACES: setting };

  describeUnless(obstacle, `a cluster ${title}`, () => {
    it("ignores the user's kubeconfig and proxies, and listens only on loopback", async () => {
      const { port, connections } = await listener();
      const kubeconfig = kubeconfigOf({ server: `https://127.0.0.1:${port}`, ca: '', token: 'private' });
      const [home, tmp] = [folderWith({ ...PAGE, '.kube/config': kubeconfig }), ownTmp()];
      const proxies = ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY'].flatMap((name) => [name, name.toLowerCase()]);
      const env = {
        ...mode,
        ...Object.fromEntries(proxies.map((name) => [name, `http://127.0.0.1:${port}`])),
        ...{ NO_PROXY: '', no_proxy: '', KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: String(port) },
        ...{ HOME: home, KUBECONFIG: join(home, '.kube/config'), DOCPROBE_CACHE_DIR: cacheFolder(), TMPDIR: tmp },
      };
      expect(await docprobe(home, ['up'], { env })).toMatchObject({ exitCode: 0 });
      const { stdout } = await startCheck(home, tmp, { env });
      expect(verdictsOf(JSON.parse(stdout).examples)).toEqual([RUNS, OMITS_LIMIT]);
      expect([connections(), readFileSync(join(home, '.kube/config'), 'utf8')]).toEqual([0, kubeconfig]);
      for (const { pid } of processesUnder(tmp))
        expect(readFileSync(`/proc/${pid}/environ`, 'utf8')).not.toMatch(/proxy|\.kube/i);
      // The relay; and with no namespace to hide them, the API server itself and the scheduler's metrics.
      expect(listeningOf(tmp).map(({ address }) => address)).toEqual(Array(isolated ? 1 : 3).fill(LOOPBACK));
      await docprobe(home, ['down'], { env });
      await expectNoProcess(tmp);
    });
  });

  describeUnless(obstacle ?? NOT_ROOT, `an ordinary user's cluster ${title}`, () => {
    it('gives the right verdicts, and lets no other user in', async () => {
      const [shared, tmp] = [folderWith(PAGE), ownTmp()];
      const parts = ['dist', 'environments', 'node_modules', 'package.json'].map((each) => packagePath(each));
      await share([...parts, process.execPath], shared);
      await share([join(cacheFolder(), 'programs')], join(shared, 'cache'));
      chmodSync(tmp, 0o1777);
      const env = { ...mode, PATH: '/usr/bin:/bin', TMPDIR: tmp, DOCPROBE_CACHE_DIR: join(shared, 'cache') };
      const node = (user: typeof NOBODY, ...args: string[]) =>
        execa(join(shared, 'node'), args, { ...user, cwd: shared, env, extendEnv: false, reject: false });

      expect(await node(NOBODY, 'dist/cli.js', 'up')).toMatchObject({ exitCode: 0 });
      const run = JSON.parse((await node(NOBODY, 'dist/cli.js', 'check', 'page.md', '--format', 'json')).stdout);
      expect(verdictsOf(run.examples)).toEqual([RUNS, OMITS_LIMIT]);
      expect(run.environment.absent.join().includes('webhooks')).toBe(!isolated);

      const folder = join(tmp, readdirSync(tmp)[0] ?? '');
      const { access } = JSON.parse(readFileSync(join(folder, 'kept.json'), 'utf8')).booted;
      const knock = async (user: typeof NOBODY, targets: string[]) =>
        JSON.parse((await node(user, '-e', KNOCK, ...targets)).stdout);
      const sockets = ['etcd.sock:0', 'control.sock'].map((name) => join(folder, name));
      const other = { uid: NOBODY.uid - 1, gid: NOBODY.gid - 1 };
      expect(await knock(other, [...sockets, `${access.server}/api/v1/pods`])).toEqual(['EACCES', 'EACCES', 401]);
      expect(await knock(NOBODY, sockets)).toEqual(['open', 'open']);
      await node(NOBODY, 'dist/cli.js', 'down');
      await expectNoProcess(tmp);
    });
  });
}
