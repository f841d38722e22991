// Does for a bare control plane what the charts' containers would do on k3s. KAI's programs are the real ones,
// started with the arguments and files of the Deployments that the real operator makes.
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { type Fields, fieldsAt, listAt, stringAt, withValue } from '../../harness/base/json.js';
import { NotYet } from '../../harness/base/wait.js';
import { findOnPath } from '../../harness/cluster/programs/find-on-path.js';
import { nameOf } from '../../harness/model/kube/objects.js';
import { type BareCluster, NODE } from './bare-cluster.js';

const CORE = '/api/v1/namespaces/kai-scheduler';
const DEPLOYMENTS = '/apis/apps/v1/namespaces/kai-scheduler/deployments';
const QUIET = ['--metrics-bind-address=0', '--health-probe-bind-address=0'];

/** By Deployment. They share one network namespace, so the flags part their ports. */
const PROGRAMS = {
  'kai-scheduler-default': { program: 'scheduler', flags: [] },
  'pod-grouper': { program: 'podgrouper', flags: QUIET },
  binder: { program: 'binder', flags: QUIET },
  admission: { program: 'admission', flags: [...QUIET, '--webhook-addr=9444'], webhookPort: 9444 },
  'queue-controller': { program: 'queuecontroller', flags: ['--metrics-listen-address=0'], webhookPort: 9443 },
} as const;

const RELAY = `
  const net = require('node:net');
  const [host, port] = process.argv.slice(1);
  net.createServer((outer) => require('node:stream').pipeline(outer, net.connect(port, '127.0.0.1'), outer, () => {}))
    .listen(443, host);`;

export async function playKubelet(cluster: BareCluster, operator: string): Promise<void> {
  const { api } = cluster;
  const found = (path: string): Promise<Fields> =>
    api.until(path, async () => (await api.get(path)) ?? new NotYet('404'), 120_000);

  // What fake-gpu-operator does.
  const gpus = stringAt(await found('/api/v1/namespaces/gpu-operator/configmaps/topology'), 'data', 'gpus');
  const size = { 'nvidia.com/gpu': gpus };
  await api.patch(`/api/v1/nodes/${NODE}/status`, { status: { capacity: size, allocatable: size } });
  await api.patch(`/api/v1/nodes/${NODE}`, {
    metadata: { labels: { 'run.ai/fake.gpu': 'true', 'nvidia.com/gpu.memory': '11441' } },
  });

  await playHooks(cluster);
  const start = async (name: string, command: string, flags: readonly string[]): Promise<void> => {
    const pod = fieldsAt(await found(`${DEPLOYMENTS}/${name}`), 'spec', 'template', 'spec');
    await startContainer(cluster, name, command, pod, flags);
  };
  await start('kai-operator', operator, QUIET);
  for (const [name, each] of Object.entries(PROGRAMS)) {
    await start(name, cluster.programs[each.program], each.flags);
    if (!('webhookPort' in each)) continue;
    // What kube-proxy does, inside the cluster's own network namespace.
    const address = stringAt(await found(`${CORE}/services/${name}`), 'spec', 'clusterIP') ?? '';
    const ip = findOnPath(['ip'], ['/usr/sbin', '/sbin']) ?? 'ip';
    await cluster.control.call('run', { name: 'ip', command: ip, args: ['address', 'add', address, 'dev', 'lo'] });
    const args = ['-e', RELAY, address, String(each.webhookPort)];
    await cluster.control.call('start', { name: `${name}-service`, command: process.execPath, args });
  }
}

/** Completes the chart's Jobs, up to the one that applies the Config. */
async function playHooks({ api }: BareCluster): Promise<void> {
  const completeJob = async (): Promise<NotYet | undefined> => {
    const pods = await api.list(`${CORE}/pods?labelSelector=job-name&fieldSelector=status.phase=Running`);
    for (const pod of pods) {
      const isLast = nameOf(pod).startsWith('kai-config-deployer');
      if (isLast) {
        const config = parse(
          stringAt(await api.get(`${CORE}/configmaps/kai-config-manifest`), 'data', 'kai-config.yaml') ?? '',
        );
        // Its fixed ports clash with the Queue controller's.
        const body = withValue(config, ['spec', 'podGroupController', 'service', 'enabled'], false);
        await api.must({ method: 'POST', path: '/apis/kai.scheduler/v1/configs', body });
      }
      await api.patch(`${CORE}/pods/${nameOf(pod)}/status`, { status: { phase: 'Succeeded' } });
      if (isLast) return undefined;
    }
    return new NotYet('no Job applies the Config');
  };
  await api.until("the chart's hooks", completeJob, 120_000);
}

async function startContainer(
  { api, control, folder }: BareCluster,
  name: string,
  command: string,
  pod: Fields,
  flags: readonly string[],
): Promise<void> {
  const root = join(folder, 'pods', name);
  const container = fieldsAt(pod, 'containers', 0);
  let args = listAt(container, 'args').map(String);
  for (const mount of listAt(container, 'volumeMounts')) {
    const volume = listAt(pod, 'volumes').find((each) => stringAt(each, 'name') === stringAt(mount, 'name'));
    const [secret, path = ''] = [stringAt(volume, 'secret', 'secretName'), stringAt(mount, 'mountPath')];
    const source = secret ? `secrets/${secret}` : `configmaps/${stringAt(volume, 'configMap', 'name')}`;
    const object = await api.until(source, async () => (await api.get(`${CORE}/${source}`)) ?? new NotYet('404'));
    // A mount with a subPath is one file, here always named after its key.
    const target = join(root, stringAt(mount, 'subPath') ? dirname(path) : path);
    await mkdir(target, { recursive: true });
    for (const [key, value] of Object.entries(fieldsAt(object, 'data'))) {
      await writeFile(join(target, key), String(value), secret ? 'base64' : 'utf8');
    }
    args = args.map((each) => each.replace(path, join(root, path)));
  }
  const variables = listAt(container, 'env').map((each) => [stringAt(each, 'name'), stringAt(each, 'value') ?? '']);
  const env = { ...Object.fromEntries(variables), TMPDIR: join(root, 'tmp') };
  await control.call('start', { name, command, args: [...args, ...flags], env });
}
