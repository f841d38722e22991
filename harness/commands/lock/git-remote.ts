// Reads files of a remote repository. Nothing is checked out, so no hook, filter or submodule of it can run.
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ExecaError, execa } from 'execa';
import { messageOf } from '../../base/errors.js';
import { withScratch } from '../../base/scratch.js';
import type { Task } from '../../base/task.js';
import { DownloadError } from '../../cluster/programs/releases/http.js';
import { publicLookup, whyOutOfReach } from '../../cluster/programs/releases/reach.js';
import { LIMITS } from '../../model/source/limits.js';
import { isKustomization } from '../../read/reader/kustomization.js';
import { isManifestFile } from '../../read/workspace/file-types.js';

export interface Remote {
  commit: string;
  /** The manifests at or below `path`, as one stream of YAML. Undefined if there are none. */
  read(path: string): Promise<Buffer | undefined>;
  /** The files there that a kustomization may use, as one JSON map by path. */
  readFolder(path: string): Promise<Buffer | undefined>;
}

const isOfKustomization = (name: string): boolean =>
  isManifestFile(name) || isKustomization(name) || /\.(?:env|properties)$/.test(name);

const TIMEOUT_MS = 5 * 60_000;

const ANONYMOUS = [
  'credential.helper=',
  'core.askPass=',
  'http.extraHeader=',
  'http.followRedirects=false',
  'core.hooksPath=/dev/null',
  'gc.auto=0',
  'maintenance.auto=false',
];

/** `hosts` is given for an address that is not trusted. */
export function withRemote<T>(
  url: URL,
  ref: string,
  hosts: string[] | undefined,
  task: Task,
  work: (remote: Remote) => Promise<T>,
): Promise<T> {
  return withScratch(async (scratch) => {
    const git = gitIn(join(scratch, 'remote.git'), url, task);
    const text = async (...args: string[]): Promise<string> => (await git(args)).toString().trim();
    await git(['init', '--bare', '--template=']);
    await git(['remote', 'add', 'origin', url.href]);
    // The user's own `insteadOf` may lead anywhere.
    if (hosts && (await text('remote', 'get-url', 'origin')) === url.href) await requireReach(url, hosts);
    task.progress(`Fetching ${url}`);
    await git(['fetch', '--depth=1', '--filter=blob:none', '--no-tags', '--end-of-options', 'origin', ref]);
    const commit = await text('rev-parse', 'FETCH_HEAD^{commit}');
    const readFiles = async (
      path: string,
      format: string,
      isWanted: (name: string) => boolean,
    ): Promise<{ names: string[]; bytes: Buffer } | undefined> => {
      const entries = (await text('ls-tree', '-r', '-z', commit, '--', path)).split('\0');
      const files = entries.flatMap((entry) => {
        const [, id, name = ''] = /^100\d+ blob (\w+)\t(.*)/s.exec(entry) ?? [];
        return id && isWanted(name) ? [{ id, name }] : [];
      });
      if (files.length === 0) return undefined;
      const ids = files.map(({ id }) => id).join('\n');
      // Left alone, git would ask for each file by itself.
      await git(['-c', 'fetch.negotiationAlgorithm=noop', 'fetch', '--no-tags', '--stdin', 'origin'], ids);
      return { names: files.map(({ name }) => name), bytes: await git(['cat-file', `--batch=${format}`], ids) };
    };
    const readFolder = async (path: string): Promise<Buffer | undefined> => {
      // No file can hold the name of its own commit.
      const { names, bytes } = (await readFiles(path, commit, isOfKustomization)) ?? {};
      const texts = bytes?.toString().split(`${commit}\n`).slice(1) ?? [];
      return names && Buffer.from(JSON.stringify(Object.fromEntries(names.map((name, index) => [name, texts[index]]))));
    };
    return work({ commit, read: async (path) => (await readFiles(path, '---', isManifestFile))?.bytes, readFolder });
  });
}

function gitIn(folder: string, url: URL, task: Task): (args: string[], input?: string) => Promise<Buffer> {
  const env = { GIT_DIR: folder, GIT_WORK_TREE: undefined, GIT_TERMINAL_PROMPT: '0', GIT_ASKPASS: '', SSH_ASKPASS: '' };
  const limits = { timeout: TIMEOUT_MS, maxBuffer: LIMITS.pinBytes, cancelSignal: task.signal };
  return async (args, input = '') => {
    const all = [...ANONYMOUS.flatMap((setting) => ['-c', setting]), ...args];
    try {
      return Buffer.from((await execa('git', all, { env, input, encoding: 'buffer', ...limits })).stdout);
    } catch (error) {
      task.signal.throwIfAborted();
      const said = error instanceof ExecaError && /^fatal: (.*)/m.exec(error.message)?.[1];
      throw new DownloadError(url, said || (messageOf(error).split('\n')[0] ?? ''));
    }
  };
}

async function requireReach(url: URL, hosts: string[]): Promise<void> {
  const barred = whyOutOfReach(url, hosts);
  if (barred) throw new DownloadError(url, barred);
  if (hosts.includes(url.hostname)) return;
  await promisify(publicLookup)(url.hostname, {}).catch((error) => {
    throw new DownloadError(url, messageOf(error));
  });
}
