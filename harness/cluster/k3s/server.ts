import { addonSpec, builtIn } from '../addon-spec.js';
import type { ClusterOptions } from '../cluster.js';
import { environmentData } from '../environment-data.js';
import { requireSupported } from '../versions.js';
import type { Order } from './reaper/protocol.js';

interface ServerData extends Record<'command' | 'withPauseImages' | 'withPausePolicy', string[]> {
  image: string;
  pauseImage: string;
  memoryMiB: number;
}

/** The container to start for these options, and what its pods are to run. */
export function chooseServer(
  version: string,
  { addons, runImages }: ClusterOptions,
): { start: NonNullable<Order['start']>; pauseImage: string; needsPausePolicy: boolean } {
  const data = environmentData<ServerData>('k3s/server.yaml', { isolated: true, byHand: false, variables: {} });
  const podMaker = runImages ? undefined : addons.find((name) => addonSpec(builtIn(name)).workloads);
  requireSupported(version);
  const command = [
    ...data.command,
    ...(runImages ? [] : data.withPauseImages),
    ...(podMaker ? data.withPausePolicy : []),
  ];
  const memoryMiB = addons.reduce(
    (total, name) => total + (addonSpec(builtIn(name)).local.apiServerMiB ?? 0),
    data.memoryMiB,
  );
  return {
    start: { image: `${data.image}:${imageTag(version)}`, command, memoryMiB },
    pauseImage: data.pauseImage,
    needsPausePolicy: podMaker !== undefined,
  };
}

/** Releases are named v1.36.5+k3s1, and their images v1.36.5-k3s1. */
export function imageTag(version: string): string {
  return /k3s\d+$/.test(version) ? version.replace('+', '-') : `${version}-k3s1`;
}
