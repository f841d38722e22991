import type { Rule } from '../../model/result/rule.js';

/** The older ids were released without the add-on's name in front. */
export const kaiRules = {
  'queue-limit-omitted': {
    title: 'a limit is omitted',
    cause:
      'A KAI Queue, or its parent, omits a resource or its `limit`. An omitted limit is 0, so no pod that asks for the resource runs.',
    remedy:
      'Write `limit: -1` for no cap, or `limit: 0` with no quota to bar the resource. `docprobe fix` adds the first.',
  },
  'queue-limit-unit': {
    title: 'a limit in the wrong unit',
    cause: 'A Queue takes CPU in millicores and memory in megabytes, and this limit is too small for any pod.',
    remedy: 'Write 8000 for 8 cores, and 16000 for 16 GB.',
  },
  'queue-over-limit': {
    title: 'over the limit',
    cause: "The pod, or its gang together, asks for more than its Queue's written limit.",
    remedy: 'Ask for less, or raise the limit.',
  },
  'queue-over-quota': {
    title: 'over quota',
    cause:
      "Pods of priority 100 or more cannot be preempted, so they must fit the Queue's quota. A Deployment has such a priority by default, and `default-queue` has no quota.",
    remedy: 'Give the Queue a quota, or use a preemptible class such as `train`.',
  },
  'queue-missing': {
    title: 'no such queue',
    cause: 'The pod names a Queue that neither the page nor the install makes, or names one by its display name.',
    remedy: 'Define the Queue on the page, or link to its file, and use its `metadata.name`.',
  },
  'queue-parent-missing': {
    title: 'no such parent queue',
    cause: 'An ancestor of the Queue does not exist. KAI reports this as if the Queue itself were missing.',
    remedy: 'Define the parent on the page, or use `default-parent-queue`.',
  },
  'queue-not-leaf': {
    title: 'not a leaf queue',
    cause: 'The pod names a Queue that has children. KAI says only that it is unable to schedule it.',
    remedy: 'Name one of the children.',
  },
  'queue-cycle': {
    title: 'a cycle of queues',
    cause: 'A Queue is its own ancestor. The server accepts it, and one pod in it hangs KAI, so it is never stored.',
    remedy: 'Correct `parentQueue`.',
  },
  'pod-group': {
    title: 'no PodGroup',
    cause: 'The pod names a PodGroup that does not exist, or KAI cannot make one from its annotations.',
    remedy: 'Define the PodGroup on the page, or mend the annotation.',
  },
  'gang-incomplete': {
    title: 'the gang is incomplete',
    cause: "The workload has fewer pods than its gang's minimum.",
    remedy: 'Lower the minimum, or add pods.',
  },
  topology: {
    title: 'its topology cannot be met',
    cause: 'A KAI topology constraint names a Topology or a level that does not exist, or no domain has room.',
    remedy: "Define the Topology on the page, and use its levels' `nodeLabel` values.",
  },
  'kai-ignored-key': {
    title: 'KAI ignores it',
    cause:
      'A label or annotation is a near miss of one that KAI reads, stands where KAI does not look for it, or names a PriorityClass that does not exist. A key or class that is near no known one is only a warning.',
    remedy: 'Correct the key, or move it.',
  },
  'kai-quota': {
    title: 'a doubtful quota',
    cause:
      "A warning. A Queue's quota is above its own limit, looks to be in the wrong unit, or gives no room to a pod that cannot be preempted, since a parent has less.",
    remedy: 'Write CPU in millicores and memory in megabytes, and give each parent at least the quota of its children.',
  },
  'kai-shard': {
    title: 'the shard does not work',
    cause:
      "A SchedulingShard or Config is accepted, but KAI's operator cannot render it, or its scheduler exits. Or a node pool is a near miss of a shard's. A setting that is dropped in silence is a warning, unless it is a near miss of a real one.",
    remedy: "Correct the setting that the program's words name.",
  },
} satisfies Record<string, Rule>;

declare module '../../model/result/rules.js' {
  interface AddonRules extends Record<keyof typeof kaiRules, Rule> {}
}
