import { readPackageFile } from '../../harness/base/package.js';
import type { ProcessData } from '../../harness/cluster/addon-schema.js';
import { addonSpec, builtIn } from '../../harness/cluster/addon-spec.js';
import { environmentData } from '../../harness/cluster/environment-data.js';
import { awaitApiServer } from '../../harness/cluster/local/boot.js';
import type { Control } from '../../harness/cluster/local/control.js';
import { makeCredentials } from '../../harness/cluster/local/credentials.js';
import { writeClusterFiles } from '../../harness/cluster/local/files.js';
import { destroyCluster, makeClusterFolder } from '../../harness/cluster/local/folders.js';
import { launchSupervisor } from '../../harness/cluster/local/launch.js';
import { lackOfNamespaces } from '../../harness/cluster/local/namespaces.js';
import { startProcesses } from '../../harness/cluster/local/parts.js';
import { getLocalPrograms } from '../../harness/cluster/local/programs.js';
import type { Programs } from '../../harness/cluster/programs/programs.js';
import { type Access, Api } from '../../harness/model/kube/api.js';
import { LOCAL } from './options.js';
import { recordingTask } from './recording-task.js';

export interface BareCluster {
  access: Access;
  api: Api;
  control: Control;
  folder: string;
  programs: Programs;
  stop(): Promise<void>;
}

/** The name that k3s is told to give its node. */
const [NODE] = /(?<=--node-name=)\S+/.exec(readPackageFile('environments/k3s/server.yaml')) ?? [];

export const namespaceObstacle = (): string | undefined => lackOfNamespaces()?.problem;

/** A local control plane with one plain node and nothing of KAI: what a new k3s looks like to a client. */
export async function startBareCluster(): Promise<BareCluster> {
  const programs = await getLocalPrograms(LOCAL, recordingTask());
  const folder = await makeClusterFolder();
  const { control, isolated, hostPort, ports } = await launchSupervisor(folder);
  const stop = (): Promise<void> => destroyCluster(folder).finally(() => control.close());
  try {
    if (!isolated) throw new Error('the control plane has no network namespace of its own');
    const credentials = await makeCredentials();
    const circumstances = { isolated, byHand: false, variables: { ...ports, apiServerMiB: 900 } };
    await writeClusterFiles(folder, credentials, circumstances, [addonSpec(builtIn('kai'))]);
    const access = { server: `https://127.0.0.1:${hostPort}`, ca: credentials.cert, token: credentials.token };
    const api = new Api(access, control.failed);
    const { first, then, last } = environmentData<Record<string, ProcessData[]>>('local/processes.yaml', circumstances);
    for (const group of [first, then, last]) {
      await startProcesses({ api, control, folder, programs }, group);
      await awaitApiServer(api);
    }
    const size = { cpu: '8', memory: '16Gi', pods: '110' };
    const metadata = { name: NODE, labels: { 'kubernetes.io/hostname': NODE } };
    const body = { apiVersion: 'v1', kind: 'Node', metadata, status: { capacity: size, allocatable: size } };
    await api.must({ method: 'POST', path: '/api/v1/nodes', body });
    return { access, api, control, folder, programs, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
