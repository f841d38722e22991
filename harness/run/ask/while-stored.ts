import type { Api } from '../../kube/api.js';
import { deleteNow } from '../../kube/delete.js';
import { pathOf } from '../../kube/objects.js';
import type { KubeObject } from '../../kube/types.js';
import type { Submission } from '../../plan/links/suspicion.js';

/** Stores the objects for as long as `work` takes. Undefined if one is refused. A cluster that throws is not used again. */
export async function whileStored<T>(
  api: Api,
  [first, ...rest]: Submission[],
  work: (stored: KubeObject[]) => Promise<T | undefined>,
): Promise<T | undefined> {
  if (!first) return work([]);
  const { resource, namespace, object: body } = first;
  const { object } = await api.send({ method: 'POST', path: pathOf(resource, namespace), body });
  if (!object) return undefined;
  const result = await whileStored(api, rest, (others) => work([object, ...others]));
  await deleteNow(api, pathOf(resource, namespace, object.metadata.name));
  return result;
}
