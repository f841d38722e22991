import type { Api } from './api.js';
import type { Event, KubeObject } from './types.js';

/** The message of the latest event about `object` that has the given reason. */
export async function lastEvent(api: Api, { metadata }: KubeObject, reason: string): Promise<string | undefined> {
  const selector = encodeURIComponent(`involvedObject.uid=${metadata.uid},reason=${reason}`);
  const events = await api.list<Event>(`/api/v1/namespaces/${metadata.namespace}/events?fieldSelector=${selector}`);
  return events.at(-1)?.message;
}
