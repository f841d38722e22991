import { EnvironmentError } from '../../base/errors.js';
import { Api } from '../../model/kube/api.js';
import { NAMESPACES, NODES, nameOf, pathOf } from '../../model/kube/objects.js';
import type { Pod } from '../../model/kube/types.js';
import type { Run } from '../../model/result/schema.js';
import type { StartCluster } from '../cluster.js';
import { getTool, toolsFor } from '../programs/tools.js';
import { chooseVersions, defaultVersions } from '../versions.js';
import { type Chart, chooseCharts } from './charts.js';
import { type Container, startContainer } from './container.js';
import { installCharts } from './install.js';
import { readLog } from './pods.js';
import { chooseServer } from './server.js';
import { addSimulatedNodes } from './simulated-nodes.js';

const LOG_LINES = 500;

export const startK3s: StartCluster = async (options, task) => {
  const versions = chooseVersions(defaultVersions.k3s, options.versions);
  const charts = chooseCharts(options);
  const { start, pauseImage, shellImage } = chooseServer(versions.k3s, options);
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
    const made = charts.flatMap(({ objects }) => objects?.[pathOf(NAMESPACES)] ?? []).map(nameOf);
    const installNamespaces = [...charts.map(({ namespace }) => namespace), ...made];
    const realNode = { name: nameOf((await api.list(pathOf(NODES)))[0]), installNamespaces, shellImage };
    task.progress('Adding simulated nodes');
    await addSimulatedNodes(api, realNode, options);
    const kubernetes = (await api.get<{ gitVersion: string }>('/version'))?.gitVersion ?? 'unknown';
    const images = options.runImages ? 'as-written' : 'pause';
    return {
      access,
      description: describe(charts, kubernetes, images === 'pause'),
      capabilities: { realNode, runsOperators: true, isolated: true, images, pauseImage },
      tool: toolsFor(versions.k3s, options, task),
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
      "the real node's 4 GPUs (fake-gpu-operator)",
      'further nodes (KWOK; no container starts on those)',
      ...(paused ? ['containers (on the real node each runs the pause image)'] : []),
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
