import { at } from '../../base/json.js';
import { NotYet } from '../../base/wait.js';
import type { Api } from './api.js';
import type { KubeObject } from './types.js';

/** Deletes an object at once, finalizers or not, and checks that it is gone. */
export function deleteNow(api: Api, path: string): Promise<void> {
  return api.until(`${path} to be deleted`, async () => {
    // Without Background, a Job leaves its pods behind.
    const answer = await api.must(
      { method: 'DELETE', path: `${path}?gracePeriodSeconds=0&propagationPolicy=Background` },
      404,
      409,
    );
    const left = showsItGone(answer) ? undefined : await api.get(path);
    if (!left) return undefined;
    const finalizers = left.metadata.finalizers ?? [];
    // The server's own finalizer on a CRD deletes its objects, which would otherwise come back with the next CRD.
    const kept = finalizers.filter((name) => name === 'customresourcecleanup.apiextensions.k8s.io');
    if (kept.length < finalizers.length) await api.patch(path, { metadata: { finalizers: kept } });
    return (await api.get(path)) ? new NotYet(`it has the finalizers ${finalizers.join(', ')}`) : undefined;
  });
}

/** For most kinds the server answers with a bare success once the object is gone, and for a pod with its last state. */
function showsItGone(answer: KubeObject | undefined): boolean {
  if (answer?.kind !== 'Pod') return at(answer, 'status') === 'Success';
  return at(answer, 'metadata', 'deletionGracePeriodSeconds') === 0 && !answer.metadata.finalizers?.length;
}
