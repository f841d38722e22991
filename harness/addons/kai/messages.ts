import type { Denial, Message } from '../../model/kube/messages.js';

/** Recorded from KAI v0.16.9. The replay tests hold them to the default version. */
export const KAI = {
  queueMissing: { pattern: /QueueDoesNotExist/, recorded: "QueueDoesNotExist: Queue '' does not exist." },
  overLimit: { pattern: /OverLimit/, recorded: 'OverLimit: etl quota has reached the allowable limit of GPUs.' },
  /** The queue, by its display name if it has one. */
  limitedQueue: {
    pattern: /OverLimit: (.*?) quota has reached/,
    recorded: 'OverLimit: etl quota has reached the allowable limit of GPUs.',
  },
  limitedResource: {
    pattern: /allowable limit of (CPU|memory|GPU)/,
    recorded:
      'OverLimit: speech quota has reached the allowable limit of memory. Limit is 0 GB, currently 0 GB allocated and workload requested 0.033 GB.',
  },
  limit: {
    pattern: /Limit is [^,]*/,
    recorded:
      'OverLimit: brass quota has reached the allowable limit of CPU cores. Limit is 0 cores, currently 0 cores allocated and workload requested 0.1 cores.',
  },
  overQuota: {
    pattern: /NonPreemptibleOverQuota/,
    recorded: 'NonPreemptibleOverQuota: Non-preemptible workload is over quota.',
  },
  topology: { pattern: /^(?!.*topology spread).*topology/is, recorded: 'Requested topology city does not exist' },
  topologyMissing: {
    pattern: /(?:does not|doesn't) exist|not found/,
    recorded: 'Requested topology city does not exist',
  },
  /** All that it says of a pod whose topology level is unknown, or whose queue has children. */
  noReason: { pattern: /Unable to schedule/, recorded: 'Unable to schedule pod' },
  /** The warnings of podgrouper when it races its own cache, which healthy pods get too. */
  grouperRace: { pattern: /not found|already exists|has been modified/, recorded: 'pods "held" already exists' },
  resourcesOmitted: {
    pattern: /resources must be specified/,
    recorded: 'admission webhook "queue-validation.kai.scheduler" denied the request: resources must be specified',
  },
  /** The rest are from the logs of the operator and of a shard's scheduler. */
  notRendered: {
    pattern: /Reconciler error.*"SchedulingShard": ?\{"name": ?"(.*?)".*"error": ?"(.*)"\}/,
    recorded:
      'Reconciler error\t{"controller": "schedulingshard", "SchedulingShard": {"name":"b"}, "name": "b", "error": "the scheduler\'s actions are allocate, consolidation, reclaim, preempt, stalegangeviction. x isn\'t one of them, making the queueDepthPerAction invalid"}',
  },
  notListed: {
    pattern: /failed to list \*v1.(?:SchedulingShard|Config): (.*?)"[,}]/,
    recorded: '"error": "failed to list *v1.SchedulingShard: time: unknown unit \\"d\\" in duration \\"2d\\""}',
  },
  operatorRace: { pattern: /has been modified|already exists|not found$/, recorded: 'pods "held" already exists' },
  cycle: { pattern: /Start scheduling/, recorded: 'Start scheduling ...' },
  unknownPlugin: { pattern: /Failed to get plugin (\S+?)\.?\s/, recorded: 'Failed to get plugin nope.\n' },
} satisfies Record<string, Message>;

export const KAI_DENIALS: Denial[] = [
  {
    field: 'gpu-fraction',
    pattern: /gpu-fraction|gpu fraction annotation/,
    recorded:
      'admission webhook "admission.run.ai" denied the request: gpu-fraction annotation value must be a positive number smaller than 1.0',
  },
  {
    field: 'gpu-memory',
    pattern: /gpu-memory|gpu memory annotation/,
    recorded:
      'admission webhook "admission.run.ai" denied the request: gpu-memory annotation value must be a positive integer greater than 0',
  },
];
