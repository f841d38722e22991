// Has KAI's real operator render SchedulingShards.

import { codeOf, EnvironmentError } from '../../base/errors.js';
import { listAt, stringAt } from '../../base/json.js';
import { NotYet } from '../../base/wait.js';
import type { Process, Processes } from '../../cluster/cluster.js';
import type { Api } from '../../model/kube/api.js';
import { KAI } from './messages.js';
import { CONFIG_NAME } from './operator-config.js';

const NAMESPACE = 'kai-scheduler';

/** It holds every CRD of the cluster in memory, and has little to do. */
const ENV = { GOGC: '25' };

const ARGS = [
  `--namespace=${NAMESPACE}`,
  '--metrics-bind-address=0',
  '--health-probe-bind-address=0',
  '--qps=500',
  '--burst=1000',
];

/** After this long, a new operator is the quicker way. It decides who is asked, never what the answer is. */
const PATIENCE_MS = 2000;

/** What a kubelet would start. */
export interface Rendered {
  args: string[];
  config: string;
}

/**
 * The operator is kept for the next shard, since starting it is most of the cost. But one shard that it cannot read
 * stops it from rendering any other for many seconds, so only a new operator's complaint is believed.
 */
export class ShardRenderer {
  private operator: Process | undefined;
  private lastConfig = '';

  constructor(
    private readonly api: Api,
    private readonly processes: Processes,
  ) {}

  /** Resolves to the operator's words if it cannot render the shard. */
  async render(name: string): Promise<Rendered | string> {
    const quick = this.operator && (await this.renderAgain(name, this.operator));
    if (quick) return quick;
    await this.operator?.end();
    await this.deleteRendered(name);
    this.operator = await this.processes.start({ name: 'kai-operator', program: 'operator', args: ARGS, env: ENV });
    const rendered = await this.awaitRendered(name, this.operator);
    if (typeof rendered !== 'string') return rendered;
    await this.operator.end();
    this.operator = undefined;
    return rendered;
  }

  private async renderAgain(name: string, operator: Process): Promise<Rendered | undefined> {
    const once = async (): Promise<Rendered> => {
      await this.deleteRendered(name);
      return this.api.until(`the shard ${name} to be rendered`, () => this.readRendered(name), PATIENCE_MS);
    };
    try {
      if (operator.exit) return undefined;
      const [config] = await Promise.all([
        this.awaitSeen(`configs/${CONFIG_NAME}`),
        this.awaitSeen(`schedulingshards/${name}`),
      ]);
      // The first may come from a reconcile that began under the Config before this one.
      if (config !== this.lastConfig) await once();
      this.lastConfig = config;
      return await once();
    } catch (error) {
      if (codeOf(error) !== 'TIMEOUT') throw error;
      return undefined;
    }
  }

  /** Resolves to the uid and generation that the operator has seen. */
  private awaitSeen(object: string): Promise<string> {
    const check = async (): Promise<string | NotYet> => {
      const { metadata, status } = (await this.api.get(`/apis/kai.scheduler/v1/${object}`)) ?? {};
      const isSeen = status?.conditions?.some(({ observedGeneration }) => observedGeneration === metadata?.generation);
      return isSeen ? `${metadata?.uid} ${metadata?.generation}` : new NotYet('its status is older');
    };
    return this.api.until(`KAI's operator to see ${object}`, check, PATIENCE_MS);
  }

  /** A shard's status says Ready whatever happens, so the only sign of success is that these come back. */
  private deleteRendered(name: string): Promise<unknown> {
    return Promise.all(Object.values(pathsOf(name)).map((path) => this.api.must({ method: 'DELETE', path }, 404)));
  }

  private awaitRendered(name: string, operator: Process): Promise<Rendered | string> {
    return this.api.until(`KAI's operator to render the shard ${name}`, async () => {
      const [rendered, log] = await Promise.all([this.readRendered(name), operator.log()]);
      if (!(rendered instanceof NotYet)) return rendered;
      if (operator.exit)
        throw new EnvironmentError('PROCESS_EXITED', `KAI's operator exited: ${operator.exit.log.slice(-1000)}`);
      return complaintIn(log, name) ?? new NotYet(log.trim().split('\n').at(-1)?.slice(0, 300) ?? '');
    });
  }

  private async readRendered(name: string): Promise<Rendered | NotYet> {
    const { deployment, configMap } = pathsOf(name);
    const [workload, files] = await Promise.all([this.api.get(deployment), this.api.get(configMap)]);
    const config = stringAt(files, 'data', 'config.yaml');
    if (!workload || !config) return new NotYet('it has no Deployment or no ConfigMap');
    return { args: listAt(workload, 'spec', 'template', 'spec', 'containers', 0, 'args').map(String), config };
  }
}

const pathsOf = (shard: string): Record<'deployment' | 'configMap' | 'service', string> => ({
  service: `/api/v1/namespaces/${NAMESPACE}/services/kai-scheduler-${shard}`,
  deployment: `/apis/apps/v1/namespaces/${NAMESPACE}/deployments/kai-scheduler-${shard}`,
  configMap: `/api/v1/namespaces/${NAMESPACE}/configmaps/kai-scheduler-${shard}`,
});

function complaintIn(log: string, name: string): string | undefined {
  const complaints = log.split('\n').map((line) => {
    const [, shard, error = ''] = KAI.notRendered.pattern.exec(line) ?? [];
    return shard === name && !KAI.operatorRace.pattern.test(error) ? error : KAI.notListed.pattern.exec(line)?.[1];
  });
  return complaints.find(Boolean)?.replaceAll('\\"', '"');
}
