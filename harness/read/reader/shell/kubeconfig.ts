// Which cluster and namespace the reader's kubectl talks to, as a page's commands change them.
import type { Tab } from '../../page/tabs.js';
import type { Command } from './evaluate.js';
import { unwrapped } from './programs.js';

export class Kubeconfig {
  /** Commands with equal values go to one cluster. */
  cluster = '';
  /** Undefined until the page chooses one. */
  namespace: string | undefined;
  /** The line from which the page has the reader on a cluster that is new. */
  emptySince: number | undefined;

  /** The last tab, and how things stood before its set. */
  private inTab: { tab: Tab; cluster: string; namespace?: string } | undefined;

  /** What a reader chooses in one tab does not hold in its siblings. */
  startBlock(tab: Tab | undefined): void {
    const { inTab, cluster, namespace } = this;
    const isSameSet = inTab !== undefined && inTab.tab.set === tab?.set;
    if (isSameSet && inTab.tab.own !== tab.own) [this.cluster, this.namespace] = [inTab.cluster, inTab.namespace];
    this.inTab = tab && { cluster, namespace, ...(isSameSet && inTab), tab };
  }

  follow({ words, place, reach }: Command): void {
    const [typed, line] = [words.join(' '), unwrapped(words).join(' ')];
    const isNew = /^(?:sudo )?(?:kind create cluster|minikube start|k3d cluster create)\b/.test(typed);
    if (reach === 'never') return;
    if (isNew) this.emptySince = place.line;
    if (isNew || /^(?:kubectx|\S+ (?:config use(?:-context)?|ctx)) /.test(line)) {
      [this.cluster, this.namespace] = [typed, undefined];
    }
    const chosen =
      /^(?:kubens|kubectl ns|oc project) ([^-]\S*)$/.exec(line) ??
      (/ set-context (?:.* )?(?:--current|\$\(kubectl config current-context\))/.test(line)
        ? / (?:--namespace|-n)[= ](\S+)/.exec(line)
        : null);
    if (chosen) this.namespace = chosen[1];
  }
}
