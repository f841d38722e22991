import { listAt, stringAt } from '../../base/json.js';
import { type Api, MERGE_PATCH } from '../../model/kube/api.js';
import type { Pod } from '../../model/kube/types.js';
import { collectionOf, GROUP } from './objects.js';

/** Whether the gate of its topology is the only one that a pod still has. */
function awaitsUngater({ spec }: Pod): boolean {
  const gates = listAt(spec.schedulingGates);
  return gates.length > 0 && gates.every((gate) => stringAt(gate, 'name') === `${GROUP}/topology`);
}

/** Kueue lifts a topology's gate a second after the pod appears, but at once if the pod's Workload changes. */
export class WorkloadToucher {
  /** The uids of the pods whose Workload has been touched for them. */
  private readonly hurried = new Set<string>();

  constructor(private readonly api: Api) {}

  async hurry(pods: Pod[]): Promise<void> {
    const due = pods.filter((pod) => awaitsUngater(pod) && !this.hurried.has(pod.metadata.uid));
    for (const { metadata } of due) this.hurried.add(metadata.uid);
    const paths = due.flatMap(({ metadata: { namespace, annotations } }) => {
      const name = annotations?.[`${GROUP}/workload`];
      return name ? `${collectionOf('Workload', namespace)}/${encodeURIComponent(name)}` : [];
    });
    await Promise.all([...new Set(paths)].map((path) => this.touch(path)));
  }

  clear(): void {
    this.hurried.clear();
  }

  /** The annotation is taken off again, since a page may print the Workload. A refusal costs only the second. */
  private async touch(path: string): Promise<void> {
    for (const value of ['true', null]) {
      const body = { metadata: { annotations: { 'docprobe/touched': value } } };
      await this.api.send({ method: 'PATCH', path, body, contentType: MERGE_PATCH });
    }
  }
}
