// Has KAI's real operator render a SchedulingShard. It is started anew each time, since a shard that it cannot read
// stops it from rendering any other for many seconds after that shard is gone.
import type { Processes } from '../../cluster/cluster.js';
import { listAt, stringAt } from '../../data/json.js';
import type { Api } from '../../kube/api.js';
import { deleteNow } from '../../kube/delete.js';
import { EnvironmentError } from '../../runtime/errors.js';
import { NotYet } from '../../runtime/wait.js';
import { KAI } from './messages.js';

const NAMESPACE = 'kai-scheduler';

/** What a kubelet would start. */
export interface Rendered {
  args: string[];
  config: string;
}

/** Resolves to the operator's words if it cannot render the shard. */
export async function renderShard(name: string, api: Api, processes: Processes): Promise<Rendered | string> {
  const [deployment = '', configMap = '', service = ''] = [
    '/apis/apps/v1/deployments',
    '/api/v1/configmaps',
    '/api/v1/services',
  ].map((path) => path.replace(/\w+$/, (plural) => `namespaces/${NAMESPACE}/${plural}/kai-scheduler-${name}`));
  // Its status says Ready whatever happens, so the only sign of success is that these come back.
  await Promise.all([deployment, configMap, service].map((path) => deleteNow(api, path)));
  const args = [
    `--namespace=${NAMESPACE}`,
    '--metrics-bind-address=0',
    '--health-probe-bind-address=0',
    '--qps=500',
    '--burst=1000',
  ];
  const operator = await processes.start({ name: 'kai-operator', program: 'operator', args });
  try {
    return await api.until(`KAI's operator to render the shard ${name}`, async () => {
      const [workload, files, log] = await Promise.all([api.get(deployment), api.get(configMap), operator.log()]);
      const config = stringAt(files, 'data', 'config.yaml');
      if (workload && config)
        return { args: listAt(workload, 'spec', 'template', 'spec', 'containers', 0, 'args').map(String), config };
      if (operator.exit) throw new EnvironmentError('PROCESS_EXITED', `KAI's operator exited: ${log.slice(-1000)}`);
      return complaintIn(log, name) ?? new NotYet(log.trim().split('\n').at(-1)?.slice(0, 300) ?? '');
    });
  } finally {
    await operator.end();
  }
}

function complaintIn(log: string, name: string): string | undefined {
  const complaints = log.split('\n').map((line) => {
    const [, shard, error = ''] = KAI.notRendered.pattern.exec(line) ?? [];
    return shard === name && !KAI.operatorRace.pattern.test(error) ? error : KAI.notListed.pattern.exec(line)?.[1];
  });
  return complaints.find(Boolean)?.replaceAll('\\"', '"');
}
