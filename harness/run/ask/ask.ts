// Puts planning's questions to the programs that can answer them. Each leaves the cluster as it found it.
import { at, type Fields, fieldsAt } from '../../base/json.js';
import { NotYet, scaled } from '../../base/wait.js';
import type { Api } from '../../model/kube/api.js';
import { lastEvent } from '../../model/kube/events.js';
import { type APIResource, OWN_PREFIX, PODS, pathOf } from '../../model/kube/objects.js';
import { conditionOf, type KubeObject } from '../../model/kube/types.js';
import type { Answer, Question } from '../../plan/links/suspicion.js';
import { STUB_FOLDER } from '../../plan/prerequisites/volumes.js';
import type { Connection } from '../connection.js';
import { askAuthorizer } from './authorizer.js';
import { askPolicies } from './policies.js';
import { whileStored } from './while-stored.js';

type About<T> = Extract<Question, { about: T }>;

const NAME = `${OWN_PREFIX}question`;

/** Outside `local`, the controllers look at an autoscaler or an unbound claim only every 15 s. */
const CONTROLLER_MS = 45_000;

const VOLUMES: APIResource = {
  apiVersion: 'v1',
  kind: 'PersistentVolume',
  plural: 'persistentvolumes',
  namespaced: false,
};
const CLAIMS: APIResource = {
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  plural: 'persistentvolumeclaims',
  namespaced: true,
};
const AUTOSCALERS: APIResource = {
  apiVersion: 'autoscaling/v2',
  kind: 'HorizontalPodAutoscaler',
  plural: 'horizontalpodautoscalers',
  namespaced: true,
};

/** An answer is undefined if its question could not be put, as when the server refuses one of its objects. */
export async function askAll(questions: Question[], connection: Connection): Promise<(Answer | undefined)[]> {
  const answers: (Answer | undefined)[] = [];
  for (const question of questions) answers.push(await ask(question, connection));
  return answers;
}

function ask(question: Question, connection: Connection): Promise<Answer | undefined> {
  switch (question.about) {
    case 'pods':
      return askForPods(question, connection.api);
    case 'binding':
      return askVolumeController(question, connection);
    case 'scale':
      return askAutoscaler(question, connection.api);
    case 'access':
      return askAuthorizer(question, connection);
    case 'admission':
      return askPolicies(question, connection);
  }
}

async function askForPods({ namespace, selector }: About<'pods'>, api: Api): Promise<Answer | undefined> {
  const path = `${pathOf(PODS, namespace)}?limit=1&labelSelector=${encodeURIComponent(selector)}`;
  const { object } = await api.send({ method: 'GET', path });
  return object && { isNo: at(object, 'items', 0) === undefined };
}

/** The copies have a class and a folder of their own, so that they bind to nothing else and can erase nothing. */
async function askVolumeController(
  { claim, volume }: About<'binding'>,
  { api, namespaces }: Connection,
): Promise<Answer | undefined> {
  const classOf = (spec: Fields): string => [NAME, spec.storageClassName].filter(Boolean).join('.');
  const offer = fieldsAt(volume, 'spec');
  const volumeCopy = {
    metadata: { name: NAME, labels: at(volume, 'metadata', 'labels') },
    spec: {
      accessModes: offer.accessModes,
      capacity: offer.capacity,
      claimRef: offer.claimRef && { namespace: NAME, name: NAME },
      hostPath: { path: `${STUB_FOLDER}/${NAME}` },
      persistentVolumeReclaimPolicy: 'Retain',
      storageClassName: classOf(offer),
      volumeMode: offer.volumeMode,
    },
  };
  const spec = { ...claim, storageClassName: classOf(claim), volumeName: claim.volumeName && NAME };
  await namespaces.ensure(NAME);
  const phaseOf = async (path: string): Promise<unknown> => at(await api.get(path), 'status', 'phase');
  return whileStored(api, [{ resource: VOLUMES, namespace: '', object: volumeCopy }], async () => {
    // A claim that came first would be refused for want of any volume.
    await api.until('the volume controller to see a volume', async () =>
      (await phaseOf(pathOf(VOLUMES, '', NAME))) === 'Available' ? undefined : new NotYet('it is not Available'),
    );
    const object = { metadata: { name: NAME }, spec };
    return whileStored(api, [{ resource: CLAIMS, namespace: NAME, object }], ([stored]) =>
      api.until(
        'the volume controller to answer a claim',
        async (): Promise<Answer | NotYet> => {
          if ((await phaseOf(pathOf(CLAIMS, NAME, NAME))) === 'Bound') return { isNo: false };
          const mismatch = await lastEvent(api, stored as KubeObject, 'VolumeMismatch');
          if (mismatch) return { isNo: true, words: mismatch.replace(NAME, String(at(volume, 'metadata', 'name'))) };
          // It turns to a provisioner only when no volume fits.
          const isRefused = await lastEvent(api, stored as KubeObject, 'ProvisioningFailed');
          return isRefused ? { isNo: true } : new NotYet('it is Pending, with no event');
        },
        scaled(CONTROLLER_MS),
      ),
    );
  });
}

/** The autoscaler that is stored can scale neither up nor down. */
function askAutoscaler({ namespace, target }: About<'scale'>, api: Api): Promise<Answer | undefined> {
  const still = { selectPolicy: 'Disabled' };
  const spec = { scaleTargetRef: target, maxReplicas: 2 ** 30, behavior: { scaleUp: still, scaleDown: still } };
  return whileStored(api, [{ resource: AUTOSCALERS, namespace, object: { metadata: { name: NAME }, spec } }], () =>
    api.until(
      'the autoscaler controller to look for a target',
      async () => {
        const condition = conditionOf(await api.get(pathOf(AUTOSCALERS, namespace, NAME)), 'AbleToScale');
        return condition ? { isNo: condition.status === 'False', words: condition.message } : new NotYet('no status');
      },
      scaled(CONTROLLER_MS),
    ),
  );
}
