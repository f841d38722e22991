import { DEFAULT_SCHEDULER } from '../../model/kube/workloads.js';
import type { Addon } from '../addon.js';
import { addedLabels, configFile } from './config-file.js';
import { diagnoseNodes } from './node-fit.js';

/** The cluster's own scheduler, and any second one that a page's profiles call for. */
export const kubeScheduler = {
  name: 'kube-scheduler',
  kinds: [],
  planning: { configFile, nodeNeeds: (workload, world) => ({ labels: addedLabels(workload, world), demand: {} }) },
  scheduler: {
    name: DEFAULT_SCHEDULER,
    async busyWith(pods) {
      const nominated = pods.find(({ status }) => status?.nominatedNodeName);
      return nominated && `pod ${nominated.metadata.name} is preempting another`;
    },
    diagnose: (waiting) => (waiting.message ? diagnoseNodes(waiting) : undefined),
  },
} satisfies Addon;
