import { lstat, mkdir, mkdtemp, readdir, readFile, readlink, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, EnvironmentError } from '../../base/errors.js';
import { type Lack, lackOfRoom } from '../lack.js';
import { Control } from './control.js';

/** Holds the id of the supervisor's process group. */
export const PID_FILE = 'pid';

/** etcd reserves two logs of 64 MB. */
const NEEDED_MB = 150;

const prefix = (): string => `docprobe-${process.getuid?.()}-`;

/** A new folder for one cluster, which only this user can enter. Its name holds the id of the process that made it. */
export async function makeClusterFolder(): Promise<string> {
  await mkdir(tmpdir(), { recursive: true });
  return realpath(await mkdtemp(join(tmpdir(), `${prefix()}${process.pid}-`)));
}

export const lackOfClusterRoom = (): Lack | undefined => lackOfRoom(tmpdir(), NEEDED_MB, 'TMPDIR');

/** This user's cluster folders. Another user could make one of the same name, so the owner is checked. */
export async function clusterFolders(): Promise<string[]> {
  const root = await realpath(tmpdir()).catch(() => tmpdir());
  const names = await readdir(root).catch(() => []);
  const folders: string[] = [];
  for (const name of names.filter(
    (each) => each.startsWith(prefix()) && /^\d+-\w{6}$/.test(each.slice(prefix().length)),
  )) {
    const status = await lstat(join(root, name)).catch(() => undefined);
    if (status?.isDirectory() && status.uid === process.getuid?.()) folders.push(join(root, name));
  }
  return folders;
}

/** Removes the folders of clusters that were killed before they could. */
export async function clearStaleFolders(): Promise<void> {
  for (const folder of await clusterFolders()) {
    const control = await Control.connect(folder);
    control?.close();
    const maker = Number.parseInt(basename(folder).slice(prefix().length), 10);
    if (!control && !(await isRunning(maker))) await destroyCluster(folder);
  }
}

async function isRunning(pid: number): Promise<boolean> {
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => '');
  return stat !== '' && !/\) Z /.test(stat);
}

/** Process ids are reused, so a group is ours only while a member runs in the folder. Its leader may be dead. */
async function isGroupIn(group: number, folder: string): Promise<boolean> {
  const isMember = async (pid: string): Promise<boolean> => {
    if ((await readlink(`/proc/${pid}/cwd`)) !== folder) return false;
    const stat = await readFile(`/proc/${pid}/stat`, 'utf8');
    return Number(stat.slice(stat.lastIndexOf(')')).split(' ')[3]) === group;
  };
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  return (await Promise.all(pids.map((pid) => isMember(pid).catch(() => false)))).includes(true);
}

/** Ends the cluster in `folder` and removes the folder, whatever state its supervisor is in. */
export async function destroyCluster(folder: string): Promise<void> {
  const control = await Control.connect(folder);
  if (control) {
    control.call('stop', undefined).catch(() => {});
    await Promise.race([control.closed, sleep(2000, undefined, { ref: false })]);
    control.close();
  }
  const pid = Number(await readFile(join(folder, PID_FILE), 'utf8').catch(() => ''));
  if (pid > 1 && (await isGroupIn(pid, folder))) {
    try {
      process.kill(-pid, 'SIGKILL');
    } catch (cause) {
      if (codeOf(cause) !== 'ESRCH') throw new EnvironmentError('STOP', `cannot end process ${pid}`, { cause });
    }
  }
  await rm(folder, { recursive: true, force: true, maxRetries: 3 });
}
