import { resolve } from 'node:path';
import { codeOf, DocprobeError, EnvironmentError, messageOf } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import { NotYet } from '../../base/wait.js';
import { type Access, Api } from '../../model/kube/api.js';
import { nameOf } from '../../model/kube/objects.js';
import type { Run } from '../../model/result/schema.js';
import { CORE_ABSENCES } from '../absences.js';
import type { AddonSpec, ObjectGroup, ProcessData } from '../addon-schema.js';
import { addonSpec, addonVersion, definitionsOf, filesOfAddon } from '../addon-spec.js';
import type { Cluster, ClusterOptions } from '../cluster.js';
import { type Circumstances, environmentData } from '../environment-data.js';
import { VERSION_PATTERN } from '../names.js';
import type { Programs } from '../programs/programs.js';
import type { Control } from './control.js';
import { crdsOf } from './crd-bodies.js';
import { deferredCrds, startsAtBoot } from './deferral.js';
import { writeClusterFiles } from './files.js';
import { clearStaleFolders, destroyCluster, lackOfClusterRoom, makeClusterFolder } from './folders.js';
import { launchSupervisor } from './launch.js';
import { type Host, installCrds, START_MS, startPart, startProcesses } from './parts.js';
import { getLocalPrograms, reportedVersion } from './programs.js';

/** All that another process needs to use a running local cluster. */
export interface Booted {
  folder: string;
  access: Access;
  description: Run['environment'];
  programs: Programs;
  options: ClusterOptions;
  circumstances: Circumstances;
  /** The version of each add-on that runs. */
  versions: Record<string, string>;
  /** The names of the parts that have been started on demand. */
  started: string[];
}

/** A cluster that takes requests, and the lease on it. */
export interface Held {
  booted: Booted;
  control: Control;
  ready?: Cluster['ready'];
}

/** This hook looks for its work only once a second, and nothing needs its system classes before the first trial. */
const SLOW_HOOK = 'poststarthook/scheduling/bootstrap-system-priority-classes';

/** Starts a local cluster, and holds its lease through `control`. With `byHand`, it is paced for a person. */
export async function boot(options: ClusterOptions, task: Task, byHand = false): Promise<Held> {
  const programs = await getLocalPrograms(options, task);
  task.progress('Starting a local cluster');
  let folder: string | undefined;
  try {
    await clearStaleFolders();
    folder = await makeClusterFolder();
    return await bootIn(folder, programs, options, byHand, task);
  } catch (cause) {
    if (folder) await destroyCluster(folder);
    return failToStart(cause, task);
  }
}

function failToStart(cause: unknown, task: Task): never {
  task.signal.throwIfAborted();
  if (!(cause instanceof DocprobeError) && !codeOf(cause)) throw cause;
  // etcd's last words do not say that the disk is full.
  const lack = lackOfClusterRoom();
  const advice =
    cause instanceof DocprobeError
      ? `\n${lack ? `${lack.problem} ${lack.remedy}` : 'To check this machine, run: docprobe setup'}`
      : '. Make room or grant access there, or set TMPDIR to another folder.';
  throw new EnvironmentError('START', `the cluster did not start: ${messageOf(cause)}${advice}`, { cause });
}

async function bootIn(
  folder: string,
  programs: Programs,
  options: ClusterOptions,
  byHand: boolean,
  task: Task,
): Promise<Held> {
  const definitions = definitionsOf(options);
  const [{ control, isolated, hostPort, ports }, credentials, reported] = await Promise.all([
    launchSupervisor(
      folder,
      definitions.flatMap((addon) => addonSpec(addon).local.ports ?? []),
    ),
    import('./credentials.js').then(({ makeCredentials }) => makeCredentials()),
    Promise.all(definitions.map((addon) => reportedVersion(addon.name, filesOfAddon(addon)[0] ?? '', options))),
  ]);
  const circumstances = {
    isolated,
    byHand,
    variables: {
      ...ports,
      apiServerMiB: apiServerMiB(options) + (byHand ? WHOLE_CLUSTER_MIB : 0),
      caBundle: Buffer.from(credentials.cert).toString('base64'),
    },
  };
  const versions = Object.fromEntries(
    definitions.map((addon, index) => [
      addon.name,
      VERSION_PATTERN.test(reported[index]?.replace('+dirty', '') ?? '')
        ? (reported[index] ?? '')
        : addonVersion(addon, options),
    ]),
  );
  const addons = specsOf({ options, versions, circumstances });
  await writeClusterFiles(folder, credentials, circumstances, addons);

  const access = { server: `https://127.0.0.1:${hostPort}`, ca: credentials.cert, token: credentials.token };
  const api = new Api(access, AbortSignal.any([task.signal, control.failed]), task.debug);
  const { ready } = await startAll({ api, control, folder, programs }, circumstances, addons, options, task);

  const served = (await api.get<{ gitVersion: string }>('/version'))?.gitVersion.replace(/-dirty$/, '') ?? 'v0.0.0';
  const description = {
    name: 'local',
    versions: {
      ...Object.fromEntries(addons.map(({ title }, index) => [title, reported[index] ?? ''])),
      // A build with no version stamped in calls itself v0.0.0.
      Kubernetes: served.startsWith('v0.') ? await reportedVersion('kubernetes', 'kube-apiserver', options) : served,
      KWOK: await reportedVersion('kwok', 'kwok', options),
    },
    simulated: ['the kubelet (KWOK; no container starts)', 'a node with 4 GPUs'],
    absent: [...addons.flatMap(({ local }) => local.absent ?? []), ...Object.keys(CORE_ABSENCES)],
  };
  const binDir = options.binDir && resolve(options.binDir);
  return {
    control,
    ready,
    booted: {
      folder,
      access,
      description,
      programs,
      options: { ...options, binDir },
      circumstances,
      versions,
      started: [],
    },
  };
}

/** A reproduction may hold thousands of pods. */
const WHOLE_CLUSTER_MIB = 1000;

/** The soft limit on the API server's heap. Below what it needs, it does little but collect garbage. */
function apiServerMiB(options: ClusterOptions): number {
  return definitionsOf(options).reduce((total, addon) => total + (addonSpec(addon).local.apiServerMiB ?? 0), 450);
}

export function specsOf({
  options,
  versions,
  circumstances,
}: Pick<Booted, 'options' | 'versions' | 'circumstances'>): AddonSpec[] {
  return definitionsOf(options).map((addon) => addonSpec(addon, { ...circumstances, version: versions[addon.name] }));
}

/** The API server, then the CRDs, then the controllers together with the add-ons. */
async function startAll(
  host: Host,
  circumstances: Circumstances,
  addons: AddonSpec[],
  options: ClusterOptions,
  task: Task,
): Promise<Pick<Cluster, 'ready'>> {
  const { api, programs } = host;
  const { first, then, last } = environmentData<Record<'first' | 'then' | 'last', ProcessData[]>>(
    'local/processes.yaml',
    circumstances,
  );
  await startProcesses(host, first);
  const [crds] = await Promise.all([crdsOf(addons, programs), awaitApiServer(api, 'usable')]);

  task.progress(`Installing ${addons.map(({ title }) => title).join(', ') || 'the controllers'}`);
  const deferred = deferredCrds(addons);
  await installCrds(
    api,
    crds.filter((crd) => !deferred.includes(nameOf(crd))),
  );
  const core = {
    name: 'the controllers',
    processes: then,
    objects: [environmentData<ObjectGroup>('local/objects.yaml', circumstances)],
  };
  const startAddon = async ({ local }: AddonSpec): Promise<void> => {
    for (const part of local.parts) if (startsAtBoot(part, options)) await startPart(host, part);
  };
  const ready = awaitApiServer(api)
    .then(async () => {
      await Promise.all([startProcesses(host, last), awaitOwnService(api)]);
    })
    .catch((cause) => failToStart(cause, task));
  // A failure is for whoever awaits `ready`, which may be later or never.
  ready.catch(() => {});
  await Promise.all([startPart(host, core), ...addons.map(startAddon)]);
  return { ready };
}

/** The API server makes this Service only after it is ready. A page may read it, and a warm cluster's inventory counts it. */
async function awaitOwnService(api: Api): Promise<void> {
  const attempt = async (): Promise<unknown> =>
    (await api.get('/api/v1/namespaces/default/services/kubernetes')) ?? new NotYet('404');
  await api.until('the Service kubernetes to exist', attempt, START_MS);
}

export async function awaitApiServer(api: Api, state: 'ready' | 'usable' = 'ready'): Promise<void> {
  const path = state === 'ready' ? '/readyz' : `/readyz?exclude=${SLOW_HOOK}`;
  const attempt = (): Promise<unknown> =>
    api.must({ method: 'GET', path }).catch((error) => new NotYet(messageOf(error)));
  await api.until(`kube-apiserver to be ${state}`, attempt, START_MS);
}
