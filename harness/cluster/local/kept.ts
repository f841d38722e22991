// Clusters that outlive the command that started them: the warm one of `up`, and those of `repro`.

import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { EnvironmentError, messageOf } from '../../base/errors.js';
import { toolVersion } from '../../base/package.js';
import type { Task } from '../../base/task.js';
import { Api } from '../../model/kube/api.js';
import { kubeconfigOf } from '../../model/kube/kubeconfig.js';
import { nameOf } from '../../model/kube/objects.js';
import { addonSpec } from '../addon-spec.js';
import type { Cluster, ClusterOptions, StartCluster } from '../cluster.js';
import { type Booted, boot, type Held } from './boot.js';
import { Control } from './control.js';
import { stampOfOwnManifests } from './crd-bodies.js';
import { clearStaleFolders, clusterFolders, destroyCluster } from './folders.js';
import { readInventory } from './inventory.js';
import { localCluster } from './local.js';
import { namespacesWanted } from './namespaces.js';
import { buildsOf, localVersions } from './programs.js';

export const WARM_IDLE_MS = 30 * 60_000;
const KEPT_LIFE_MS = 2 * 60 * 60_000;

/** A healthy cluster answers in a small part of this. */
const CHECK_MS = 5000;

const RECORD_FILE = 'kept.json';

/** Only a warm cluster has a `key`, so no command borrows one that was kept for a person. */
interface KeptCluster {
  booted: Booted;
  key?: string;
  inventory?: string;
}

function keyOf(options: ClusterOptions): string {
  const binDir = options.binDir && resolve(options.binDir);
  const manifests = options.ownAddons?.map((addon) => stampOfOwnManifests(addonSpec(addon)));
  return JSON.stringify([
    toolVersion,
    localVersions(options),
    binDir,
    buildsOf(options),
    manifests,
    namespacesWanted(),
  ]);
}

async function records(): Promise<KeptCluster[]> {
  const read = (folder: string): Promise<KeptCluster[]> =>
    readFile(join(folder, RECORD_FILE), 'utf8')
      .then((text) => [JSON.parse(text)])
      .catch(() => []);
  return (await Promise.all((await clusterFolders()).map(read))).flat();
}

function save(folder: string, name: string, text: string): Promise<void> {
  return writeFile(join(folder, name), text, { mode: 0o600 }).catch((cause) => {
    throw new EnvironmentError('DISK', `cannot write to ${folder}: ${messageOf(cause)}. Make room there.`, { cause });
  });
}

function takeInventory({ access }: Booted, signal: AbortSignal): Promise<string> {
  const end = new AbortController();
  return readInventory(new Api(access, AbortSignal.any([signal, end.signal]))).finally(() => end.abort());
}

export interface WarmCluster extends Cluster {
  /** Whether `down` had ended it by the time that this run stopped it. */
  readonly wasTakenDown: boolean;
}

function lend(record: KeptCluster, { control, ready }: Omit<Held, 'booted'>, task: Task): WarmCluster {
  const { booted } = record;
  const partsBefore = booted.started.length;
  const cluster = localCluster({ booted, control, ready }, task);
  let wasTakenDown = false;
  return {
    ...cluster,
    get wasTakenDown() {
      return wasTakenDown;
    },
    stop() {
      wasTakenDown = !existsSync(join(booted.folder, RECORD_FILE));
      return cluster.stop();
    },
    get isProven() {
      return record.inventory !== undefined && booted.started.length === partsBefore;
    },
    async release() {
      if (!record.inventory || booted.started.length > partsBefore) {
        const inventory = await takeInventory(booted, task.signal);
        await save(booted.folder, RECORD_FILE, JSON.stringify({ ...record, inventory }));
      }
      await control.call('release', { idleMs: WARM_IDLE_MS, pause: true });
      control.close();
    },
  };
}

/** Installs now what would wait for a trial, since a person's kubectl cannot ask for it. */
async function withEveryCrd(cluster: Cluster): Promise<Cluster> {
  try {
    await Promise.all((await cluster.crds?.())?.map((crd) => cluster.requireCrd?.(nameOf(crd))) ?? []);
    return cluster;
  } catch (error) {
    await cluster.stop();
    throw error;
  }
}

/** Starts a cluster that becomes the warm one when it is released. */
export async function startWarm(options: ClusterOptions, task: Task): Promise<WarmCluster> {
  const { booted, ...held } = await boot(options, task);
  const record = { booted, key: keyOf(options) };
  // `down` finds it by its record.
  await save(booted.folder, RECORD_FILE, JSON.stringify(record));
  return lend(record, held, task);
}

/** The warm cluster for these options, or its replacement if it is dead or changed. Undefined if none is free. */
export async function borrowWarm(options: ClusterOptions, task: Task): Promise<WarmCluster | undefined> {
  const warm = (await records()).filter(({ key }) => key !== undefined);
  const record = warm.find(({ key }) => key === keyOf(options));
  if (!record) {
    if (warm.length > 0) task.notice('The warm cluster has other versions or programs, so it is not used.');
    return undefined;
  }
  const control = await Control.connect(record.booted.folder);
  const lease = await control?.call('lease', undefined, CHECK_MS).catch(() => undefined);
  if (lease && !lease.granted) {
    control?.close();
    task.notice('Another run has the warm cluster, so it is not used.');
    return undefined;
  }
  if (control && lease?.exits.length === 0) {
    const inventory = await takeInventory(record.booted, AbortSignal.timeout(CHECK_MS)).catch(() => undefined);
    // What the cluster still lacks comes from this run's source, and not from that of `up`.
    Object.assign(record.booted.options, { source: options.source, offline: options.offline });
    if (inventory === record.inventory) return lend(record, { control }, task);
  }
  task.notice('The warm cluster had died or been changed, so a new one takes its place.');
  await destroyCluster(record.booted.folder);
  control?.close();
  return startWarm(options, task);
}

/** Whether a warm cluster for these options exists, free or not. */
export async function hasWarm(options: ClusterOptions): Promise<boolean> {
  return (await records()).some(({ key }) => key === keyOf(options));
}

export const startKeepable: StartCluster = async (options, task) => {
  const held = await boot(options, task, true);
  const { booted, control } = held;
  const cluster = localCluster(held, task);
  return withEveryCrd({
    ...cluster,
    async keep() {
      const kubectl = await cluster.tool('kubectl');
      // The cluster's own kubeconfig has a port that exists only inside its network namespace.
      await save(booted.folder, 'user.kubeconfig', kubeconfigOf(booted.access));
      await save(booted.folder, RECORD_FILE, JSON.stringify({ booted }));
      await control.call('release', { idleMs: KEPT_LIFE_MS, pause: false });
      control.close();
      const kubeconfig = join(booted.folder, 'user.kubeconfig');
      return { kubeconfig, kubectl, lifeMs: KEPT_LIFE_MS };
    },
  });
};

/** Stops every cluster that was left up, and counts them. A run's own throwaway cluster is left alone. */
export async function stopKept(): Promise<number> {
  const kept = await records();
  // The record goes first, which tells a run that has the cluster not to start another warm one.
  await Promise.all(kept.map(({ booted }) => rm(join(booted.folder, RECORD_FILE), { force: true })));
  await Promise.all(kept.map(({ booted }) => destroyCluster(booted.folder)));
  await clearStaleFolders();
  return kept.length;
}
