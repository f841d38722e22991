import type { Api, StatusError } from '../model/kube/api.js';
import { NAMESPACES, pathOf } from '../model/kube/objects.js';

/** Makes namespaces ready for pods. They are kept, since deleting one takes over five seconds. */
export class Namespaces {
  private readonly ready = new Map<string, Promise<StatusError | undefined>>();

  constructor(private readonly api: Api) {}

  /** Resolves to the server's refusal, if the name is not valid. */
  ensure(name: string): Promise<StatusError | undefined> {
    const pending = this.ready.get(name) ?? this.make(name);
    this.ready.set(name, pending);
    return pending;
  }

  private async make(name: string): Promise<StatusError | undefined> {
    const { statusError } = await this.api.send({
      method: 'POST',
      path: pathOf(NAMESPACES),
      body: { metadata: { name } },
    });
    if (statusError && statusError.code !== 409) return statusError;
    // Controllers would make these too, a moment too late for the first pod.
    const contents = { serviceaccounts: 'default', configmaps: 'kube-root-ca.crt' };
    const requests = Object.entries(contents).map(([plural, each]) =>
      this.api.must(
        { method: 'POST', path: `${pathOf(NAMESPACES, '', name)}/${plural}`, body: { metadata: { name: each } } },
        409,
      ),
    );
    await Promise.all(requests);
    return undefined;
  }
}
