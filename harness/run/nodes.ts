// Sends the pods of a trial to the real node or to the simulated ones, by cordoning the others.
import { NotYet } from '../base/wait.js';
import type { Capabilities } from '../cluster/cluster.js';
import type { Api } from '../model/kube/api.js';
import { NODES, pathOf } from '../model/kube/objects.js';
import type { Node } from '../model/kube/types.js';

export class NodeChoice {
  private choice: boolean | undefined;

  constructor(
    private readonly api: Api,
    private readonly realNode: Capabilities['realNode'],
  ) {}

  get isReal(): boolean {
    return this.choice === true;
  }

  async use(isReal: boolean): Promise<void> {
    const { api, realNode } = this;
    if (!realNode || isReal === this.choice) return;
    this.choice = isReal;
    const nodes = await api.list<Node>(pathOf(NODES));
    const cordon = async ({ metadata: { name } }: Node): Promise<void> => {
      const [path, unschedulable] = [pathOf(NODES, '', name), (name === realNode.name) !== isReal];
      await api.patch(path, { spec: { unschedulable } });
      // A controller follows with a taint. A canary would tolerate one that lingered, and a page's pod would not.
      await api.until(`the taint of node ${name} to follow its cordon`, async () => {
        const taints = (await api.get<Node>(path))?.spec.taints ?? [];
        const isTainted = taints.some(({ key }) => key === 'node.kubernetes.io/unschedulable');
        return isTainted === unschedulable ? undefined : new NotYet('it has not');
      });
    };
    await Promise.all(nodes.map(cordon));
  }
}
