import type { Api } from '../../model/kube/api.js';
import { deleteNow } from '../../model/kube/delete.js';
import { pathOf } from '../../model/kube/objects.js';
import type { KubeObject } from '../../model/kube/types.js';
import type { Submission } from '../../plan/links/suspicion.js';

/** Stores the objects for as long as `work` takes. Undefined if one is refused. A cluster that throws is not used again. */
export async function whileStored<T>(
  api: Api,
  submissions: Submission[],
  work: (stored: KubeObject[]) => Promise<T | undefined>,
): Promise<T | undefined> {
  const stored: { object: KubeObject; path: string }[] = [];
  for (const { resource, namespace, object: body } of submissions) {
    const { object } = await api.send({ method: 'POST', path: pathOf(resource, namespace), body });
    if (!object) break;
    stored.push({ object, path: pathOf(resource, namespace, object.metadata.name) });
  }
  const result = stored.length === submissions.length ? await work(stored.map(({ object }) => object)) : undefined;
  // In the same order, so that once the last is seen to be gone, all are.
  for (const { path } of stored) await deleteNow(api, path);
  return result;
}
