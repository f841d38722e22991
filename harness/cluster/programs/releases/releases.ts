import { chmod, mkdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { EnvironmentError } from '../../../base/errors.js';
import type { Task } from '../../../base/task.js';
import { isBefore } from '../../environment-data.js';
import type { Bundle, BundleFile, Source } from '../bundles.js';
import { unpack } from './archive.js';
import { type Asset, assetsOf } from './assets.js';
import { download, publishedHash } from './download.js';
import { Repository } from './oci.js';
import { hostPlatform, type Platform } from './platform.js';
import { baseOf, mirrorVariable, pinnedHash } from './publishers.js';

/** The publishers' own downloads, each checked against a checksum or a digest before it is used. */
export const releases: Source = releasesFor(hostPlatform());

export function releasesFor(platform: Platform): Source {
  return {
    name: 'releases',
    check({ name, publisher, isClient, glibc }) {
      baseOf(publisher);
      const systems = isClient ? ['linux', 'darwin', 'windows'] : ['linux'];
      const refusal = (message: string): Error =>
        new EnvironmentError('NO_RELEASE', `${message}. Use --source packages, or give it with --bin-dir.`);
      if (!systems.includes(platform.os) || !['amd64', 'arm64'].includes(platform.arch))
        throw refusal(`there is no release of ${name} for ${platform.os}/${platform.arch}`);
      if (glibc && isBefore(platform.glibc ?? '0', `${glibc}.0`))
        throw refusal(`the release of ${name} needs glibc ${glibc}, and this system has ${platform.glibc ?? 'none'}`);
    },

    async install(bundle, folder, task) {
      task.progress(`Downloading ${bundle.name} ${bundle.version}`);
      try {
        for (const { name, image, chart, address, members = [] } of bundle.files) {
          if (image) await takeFromImage(bundle, name, image, platform, folder, task);
          if (chart) await takeCrdsFromChart(bundle, name, chart, folder, task);
          if (address) await takeFiles(bundle, address, members, join(folder, name), task);
        }
        for (const asset of assetsOf(bundle, platform)) await takeAsset(bundle, asset, folder, task);
      } catch (cause) {
        if (!(cause instanceof EnvironmentError) || task.signal.aborted) throw cause;
        throw new EnvironmentError(cause.code, `${cause.message}\n${adviceFor(bundle)}`, { cause });
      }
    },
  };
}

function adviceFor(bundle: Bundle): string {
  const mirror = `set ${mirrorVariable(bundle.publisher)} to a mirror`;
  const check = `Check the network, and that ${bundle.name} ${bundle.version} exists.`;
  return `${check} Or ${mirror}, use --source packages, or give the programs with --bin-dir.`;
}

async function takeAsset({ publisher, version }: Bundle, asset: Asset, folder: string, task: Task): Promise<void> {
  const { path, checksums, program, member } = asset;
  const base = baseOf(publisher);
  const url = new URL(path, base);
  const sha256 = pinnedHash(path) ?? (await publishedHash(new URL(checksums, base), posix.basename(path), task));
  const file = join(folder, member ? posix.basename(path) : program);
  await download({ url, sha256, label: `${program} ${version}` }, file, task);
  if (member) {
    const saved = await unpack(file, url.href, folder, (each) => (each === member ? program : undefined));
    if (saved.length === 0) throw new EnvironmentError('ARCHIVE', `${url} has no file ${member}`);
  }
  await chmod(join(folder, program), 0o755);
}

async function takeFiles(
  { publisher }: Bundle,
  address: string,
  names: string[],
  folder: string,
  task: Task,
): Promise<void> {
  await mkdir(folder);
  for (const name of names) {
    const url = new URL(`${address}/${name}`, baseOf(publisher));
    const sha256 = pinnedHash(`${address}/${name}`);
    if (!sha256)
      throw new EnvironmentError('NO_RELEASE', `${url} has no checksum, and only the default version is pinned`);
    await download({ url, sha256, label: name }, join(folder, name), task);
  }
}

async function takeFromImage(
  { publisher, version }: Bundle,
  program: string,
  { repository: name, path, tag = version }: NonNullable<BundleFile['image']>,
  { arch }: Platform,
  folder: string,
  task: Task,
): Promise<void> {
  const repository = new Repository(name, task, baseOf(publisher));
  const [layer, image] = [join(folder, 'layer'), `the image ${posix.basename(name)}:${tag}`];
  // The highest layer that has the file wins, and the base image below it is never fetched.
  for (const digest of (await repository.imageLayers(tag, arch)).toReversed()) {
    await repository.saveBlob(digest, layer);
    const saved = await unpack(layer, image, folder, (each) => (each === path ? program : undefined));
    if (saved.length > 0) return chmod(join(folder, program), 0o755);
  }
  throw new EnvironmentError('ARCHIVE', `${image} has no file /${path}`);
}

async function takeCrdsFromChart(
  { publisher, version }: Bundle,
  name: string,
  repository: string,
  folder: string,
  task: Task,
): Promise<void> {
  const [chart, crds] = [join(folder, 'chart.tgz'), join(folder, name)];
  const label = `the chart ${posix.basename(repository)} ${version}`;
  await new Repository(repository, task, baseOf(publisher)).saveChart(version, chart);
  await mkdir(crds);
  const saved = await unpack(chart, label, crds, (path) => /^[^/]+\/crds\/([\w.-]+\.ya?ml)$/.exec(path)?.[1]);
  if (saved.length === 0) throw new EnvironmentError('ARCHIVE', `${label} has no CRDs`);
}
