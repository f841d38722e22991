import { EnvironmentError } from '../../base/errors.js';
import { Api } from '../../model/kube/api.js';
import { nameOf } from '../../model/kube/objects.js';
import type { Pod } from '../../model/kube/types.js';
import type { Run } from '../../model/result/schema.js';
import type { StartCluster } from '../cluster.js';
import { getTool } from '../programs/tools.js';
import { chooseVersions, defaultVersions } from '../versions.js';
import { type Chart, chooseCharts } from './charts.js';
import { type Container, startContainer } from './container.js';
import { installCharts } from './install.js';
import { enforcePausePolicy } from './pause-policy.js';
import { readLog } from './pods.js';
import { chooseServer } from './server.js';

const LOG_LINES = 500;

export const startK3s: StartCluster = async (options, task) => {
  const versions = chooseVersions(defaultVersions.k3s, options.versions);
  const charts = chooseCharts(options);
  const { start, pauseImage, needsPausePolicy } = chooseServer(versions.k3s, options);
  // The container comes first, so that a machine with no engine downloads nothing.
  const container = await startContainer(start, task).catch((error) =>
    Promise.reject(task.signal.aborted ? error : suggestLocal(error)),
  );
  const { access, folder, failed, exits, stop } = container;
  try {
    const signal = AbortSignal.any([task.signal, failed]);
    const starting = { signal, progress: task.progress.bind(task), notice: task.notice.bind(task) };
    const program = await getTool('helm', versions.k3s, options, starting);
    await installCharts({ program, folder, access }, charts, starting);
    const api = new Api(access, signal);
    if (needsPausePolicy) await enforcePausePolicy(api, pauseImage);
    const kubernetes = (await api.get<{ gitVersion: string }>('/version'))?.gitVersion ?? 'unknown';
    const images = options.runImages ? 'as-written' : 'pause';
    return {
      access,
      description: describe(charts, kubernetes, images === 'pause'),
      capabilities: { canAddNodes: false, runsOperators: true, isolated: true, images, pauseImage },
      tool: (name) => getTool(name, versions.k3s, options, task),
      failed,
      exits,
      logs: () => readLogs(container, charts),
      stop,
    };
  } catch (error) {
    // When k3s has died, that is the cause of whatever else went wrong.
    const cause = failed.aborted && !task.signal.aborted ? failed.reason : error;
    await stop();
    throw cause;
  }
};

function suggestLocal(error: unknown): unknown {
  if (!(error instanceof EnvironmentError) || process.platform !== 'linux') return error;
  return new EnvironmentError(error.code, `${error.message}\nOr use --env local, which needs no containers.`);
}

function describe(charts: Chart[], kubernetes: string, paused: boolean): Run['environment'] {
  return {
    name: 'k3s',
    versions: {
      ...Object.fromEntries(charts.toReversed().map(({ title, version }) => [title, version])),
      Kubernetes: kubernetes,
    },
    simulated: [
      "the node's 4 GPUs (fake-gpu-operator)",
      ...(paused ? ['containers (each runs the pause image, with no command, health probe or host access)'] : []),
    ],
    absent: [`${paused ? 'cluster DNS, ' : ''}ingress and dynamic storage`],
  };
}

async function readLogs({ access, failed, log }: Container, charts: Chart[]): Promise<Record<string, string>> {
  const api = new Api(access, failed);
  const lists = charts.map(({ namespace }) => api.list<Pod>(`/api/v1/namespaces/${namespace}/pods`).catch(() => []));
  const pods = (await Promise.all(lists)).flat();
  const logs = await Promise.all(pods.map(async (pod) => [nameOf(pod), await readLog(api, pod, LOG_LINES)]));
  return { k3s: log(), ...Object.fromEntries(logs) };
}
