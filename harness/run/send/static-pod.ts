// Hands a manifest to the real kubelet as a file, as the page's reader does.
import { stringAt } from '../../base/json.js';
import { NotYet } from '../../base/wait.js';
import { NODES, nameOf, PODS, pathOf } from '../../model/kube/objects.js';
import type { KubeObject } from '../../model/kube/types.js';
import type { Write } from '../../plan/trial.js';
import { DONE, refused } from '../observation.js';
import { CANARY } from '../observe/barrier.js';
import { query, type Sent, type StageContext } from './stage-context.js';

/** The file is there for as long as this runs. A kubelet passes over a name that starts with a dot. */
const SCRIPT = `trap 'rm /manifests/$HOSTNAME.json; exit' TERM
printf %s "$MANIFEST" >/manifests/.new && mv /manifests/.new /manifests/$HOSTNAME.json
sleep 86400 & wait`;

/** There may be an image to pull. */
const WAIT_MS = 120_000;

export async function runStaticPod({ object, namespace }: Write, context: StageContext): Promise<Sent> {
  const { connection, cleaner } = context;
  const { api, cluster } = connection;
  const { name: nodeName = '', shellImage: image } = cluster.capabilities.realNode ?? {};
  // A kubelet says only in its own log that it refuses a file.
  const { statusError } = await api.send({
    method: 'POST',
    path: pathOf(PODS, namespace) + query(true, context),
    body: object,
  });
  if (statusError) return refused(statusError);

  const config = await api.get(`${pathOf(NODES, '', nodeName)}/proxy/configz`);
  const env = [{ name: 'MANIFEST', value: JSON.stringify(object).replaceAll('$', '$$$$') }];
  const spec = {
    nodeName,
    containers: [
      {
        name: 'writer',
        image,
        command: ['sh', '-c', SCRIPT],
        env,
        volumeMounts: [{ name: 'folder', mountPath: '/manifests' }],
      },
    ],
    volumes: [
      {
        name: 'folder',
        hostPath: { path: stringAt(config, 'kubeletconfig', 'staticPodPath'), type: 'DirectoryOrCreate' },
      },
    ],
  };
  const writer = await api.must({
    method: 'POST',
    path: pathOf(PODS, CANARY),
    body: { metadata: { generateName: 'writer-' }, spec },
  });
  const path = pathOf(PODS, namespace, `${nameOf(object)}-${nodeName}`);
  cleaner.addProgram(async () => {
    await api.must({ method: 'DELETE', path: pathOf(PODS, CANARY, nameOf(writer)) }, 404);
    await api.until('the static pod to go', async () => (await api.get(path)) && new NotYet('it is there'), WAIT_MS);
  });
  const mirror = await api.until<KubeObject>(
    'the kubelet to start the static pod',
    async () => (await api.get(path)) ?? new NotYet('it has no mirror pod'),
    WAIT_MS,
  );
  return { ...DONE, note: 'was run as a static pod', stored: { object: mirror, path } };
}
