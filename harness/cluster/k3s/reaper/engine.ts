import { rm, writeFile } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Dockerode from 'dockerode';
import { type ContainerRuntimeClient, getContainerRuntimeClient, ImageName } from 'testcontainers';
import { codeOf, EnvironmentError, messageOf } from '../../../base/errors.js';
import { numberAt } from '../../../base/json.js';
import { KEEPER_LABEL } from './protocol.js';

const ANSWER_MS = 8000;

export type Engine = ContainerRuntimeClient;

export async function findEngine(): Promise<Engine> {
  try {
    const silence = sleep(ANSWER_MS).then(() => Promise.reject(new Error(`no answer in ${ANSWER_MS / 1000} s`)));
    return await Promise.race([connect(), silence]);
  } catch (cause) {
    const message = `k3s needs a container engine, and none works: ${messageOf(cause).trim()}`;
    throw new EnvironmentError('NO_ENGINE', `${message}. Start Docker, or set DOCKER_HOST to its socket.`, { cause });
  }
}

async function connect(): Promise<Engine> {
  // testcontainers would keep the cause to itself, and go on to start a privileged container on another engine.
  if (process.env.DOCKER_HOST) await new Dockerode().info();
  return getContainerRuntimeClient().catch(() => {
    throw new Error('no Docker socket answers, in the current context or the usual places');
  });
}

export function requireMemory(engine: Engine, neededMiB: number): void {
  const memoryMiB = Math.floor(engine.info.containerRuntime.memory / 2 ** 20);
  if (memoryMiB >= neededMiB) return;
  const message = `the container engine has ${memoryMiB} MiB of memory, and this cluster needs ${neededMiB}`;
  throw new EnvironmentError('ENGINE_MEMORY', `${message}. Give it 4 GiB, as with: colima start --memory 4`);
}

export async function pull(engine: Engine, image: string, progress: (line: string) => void): Promise<void> {
  const name = ImageName.fromString(image);
  const start = Date.now();
  const show = (): void => progress(`Pulling ${name.string} (${Math.round((Date.now() - start) / 1000)} s)`);
  const ticker = setInterval(show, 1000);
  try {
    await engine.image.pull(name);
    // testcontainers takes a pull that broke off for a finished one.
    if (!(await engine.image.exists(name))) throw new Error('the download broke off');
  } catch (cause) {
    const advice = `Check the network and --k3s-version, or try: docker pull ${name.string}`;
    throw new EnvironmentError('PULL', `cannot pull ${name.string}: ${messageOf(cause).trim()}\n${advice}`);
  } finally {
    clearInterval(ticker);
  }
}

/** The path of an archive of each image. Those of the engine are saved into `folder`. */
export function archivesOf(engine: Engine, images: string[], folder: string): Promise<string[]> {
  const save = async (image: string, file: string): Promise<string> => {
    try {
      await writeFile(file, await engine.container.dockerode.getImage(image).get());
      return file;
    } catch (cause) {
      const advice = 'Build or pull it first, or name an archive that ends in .tar.';
      throw new EnvironmentError(
        'IMAGE',
        `the engine cannot save the image ${image}: ${messageOf(cause).trim()}. ${advice}`,
      );
    }
  };
  return Promise.all(
    images.map((image, index) => (isAbsolute(image) ? image : save(image, join(folder, `image-${index}.tar`)))),
  );
}

/** Removes a container, which may be running or gone, with its volumes. */
export async function remove(engine: Engine, name: string): Promise<void> {
  try {
    await engine.container.getById(name).remove({ force: true, v: true });
  } catch (error) {
    // 409: a removal is already under way.
    if (![404, 409].includes(numberAt(error, 'statusCode') ?? 0)) throw error;
  }
}

export const keeperId = (): string => `${hostname()}/${process.pid}`;

/** Removes the containers and folders of keepers that were killed together with their docprobe. */
export async function removeOrphans(engine: Engine): Promise<void> {
  const filters = { label: [KEEPER_LABEL] };
  for (const { Id, Labels, Names } of await engine.container.dockerode.listContainers({ all: true, filters })) {
    const [host, pid] = (Labels[KEEPER_LABEL] ?? '').split('/');
    if (host !== hostname() || !isGone(Number(pid))) continue;
    await remove(engine, Id);
    const folder = Names.find((each) => /^\/docprobe-k3s-\w+$/.test(each));
    if (folder) await rm(join(tmpdir(), folder), { recursive: true, force: true }).catch(() => {});
  }
}

function isGone(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}
