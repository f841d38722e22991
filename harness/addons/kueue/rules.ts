import type { Rule } from '../../model/result/rule.js';

export const kueueRules = {
  'kueue/namespace-selector': {
    title: 'the namespace is not selected',
    cause:
      'A ClusterQueue admits only from the namespaces that its `namespaceSelector` matches. With that omitted it matches none, though the queue says `Active`.',
    remedy:
      'Write `namespaceSelector: {}` for every namespace, which `docprobe fix` adds, or use a namespace that matches.',
  },
  'kueue/not-covered': {
    title: 'a resource is not covered',
    cause: "The workload asks for a resource that is not among its ClusterQueue's `coveredResources`.",
    remedy: 'Cover the resource and give it a quota, or do not ask for it.',
  },
  'kueue/quota': {
    title: 'not enough quota',
    cause: 'The workload asks for more than its ClusterQueue has and can borrow, even when it is empty.',
    remedy: 'Raise `nominalQuota`, give the cohort something to lend, or ask for less.',
  },
  'kueue/missing': {
    title: 'no such object',
    cause:
      'A name refers to no LocalQueue, ClusterQueue, ResourceFlavor, Cohort, Topology or WorkloadPriorityClass, and the page shows which was meant. Any other object that a page only names is supplied.',
    remedy: 'Correct the name or the namespace, or define the object on the page.',
  },
  'kueue/no-flavor': {
    title: 'no flavor suits it',
    cause:
      "Each flavor of the ClusterQueue has a taint, node labels or a topology that the workload's pods rule out. Flavors whose node labels contradict each other are a warning.",
    remedy: "Tolerate the flavor's taints, select its nodes, and ask only for the levels of its Topology.",
  },
  'kueue/stopped': {
    title: 'the queue is stopped',
    cause: "The workload's LocalQueue or ClusterQueue has a `stopPolicy` that holds it.",
    remedy: 'Take the policy out or, if the page means this, say `expect pending`.',
  },
  'kueue/ignored-key': {
    title: 'Kueue ignores it',
    cause:
      'A label or annotation is a near miss of one that Kueue reads, or stands where Kueue does not look for it. A key under `kueue.x-k8s.io/` that is near no known one is only a warning.',
    remedy: 'Correct the key, or move it.',
  },
} satisfies Record<string, Rule>;

declare module '../../model/result/rules.js' {
  interface AddonRules extends Record<keyof typeof kueueRules, Rule> {}
}
