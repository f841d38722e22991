import { addonSpec, definitionsOf } from '../addon-spec.js';
import type { ClusterOptions } from '../cluster.js';
import { environmentData } from '../environment-data.js';
import { requireSupported } from '../versions.js';
import type { Order } from './reaper/protocol.js';

interface ServerData extends Record<'command' | 'withPauseImages', string[]> {
  image: string;
  pauseImage: string;
  shellImage: string;
  memoryMiB: number;
}

/** The container to start for these options, and the images of docprobe's own pods. */
export function chooseServer(
  version: string,
  options: ClusterOptions,
): { start: NonNullable<Order['start']> } & Pick<ServerData, 'pauseImage' | 'shellImage'> {
  requireSupported(version);
  const data = environmentData<ServerData>('k3s/server.yaml', {
    version,
    isolated: true,
    byHand: false,
    variables: {},
  });
  const addons = definitionsOf(options).map((addon) => addonSpec(addon));
  const start = {
    image: `${data.image}:${imageTag(version)}`,
    command: [...data.command, ...(options.runImages ? [] : data.withPauseImages)],
    memoryMiB: addons.reduce((total, { local }) => total + (local.apiServerMiB ?? 0), data.memoryMiB),
    images: addons.flatMap(({ k3s }) => k3s?.images ?? []),
  };
  return { start, pauseImage: data.pauseImage, shellImage: data.shellImage };
}

/** Releases are named v1.36.5+k3s1, and their images v1.36.5-k3s1. */
export function imageTag(version: string): string {
  return /k3s\d+$/.test(version) ? version.replace('+', '-') : `${version}-k3s1`;
}
