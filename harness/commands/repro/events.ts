import type { Addons } from '../../addons/addons.js';
import type { Api } from '../../model/kube/api.js';
import { OWN_PREFIX } from '../../model/kube/objects.js';
import type { Event } from '../../model/kube/types.js';

/** A line for each distinct event, oldest first, but for those about docprobe's own objects and the API server's Service. */
export async function readEvents(api: Api, addons: Addons): Promise<string[]> {
  const isOwn = ({ metadata, involvedObject }: Event): boolean =>
    [metadata.namespace, involvedObject.name].some((name) => name?.startsWith(OWN_PREFIX)) ||
    (involvedObject.kind === 'Service' && involvedObject.name === 'kubernetes');
  const lines = (await api.list<Event>('/api/v1/events'))
    .filter((event) => !isOwn(event) && !addons.running.some((each) => each.isNoise?.(event)))
    .sort((a, b) => Number(a.metadata.resourceVersion) - Number(b.metadata.resourceVersion))
    .map(
      ({ type, reason, involvedObject: { kind, name }, message = '' }) =>
        `${type} ${reason}, ${kind} ${name}: ${message.replace(/\s+/g, ' ').trim()}`,
    );
  return [...new Set(lines)];
}
